"""ROS nodes that serve a simulation, and what the launch files are made of."""
