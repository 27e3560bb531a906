"""The node's own logic, free of ROS: its settings, its safety rules and its decision cycle."""
