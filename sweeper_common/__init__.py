"""What both nodes need: maps, paths, sight lines, settings and ROS adapters."""
