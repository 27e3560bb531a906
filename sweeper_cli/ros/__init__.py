"""The commands and the executable that talk to a running ROS."""
