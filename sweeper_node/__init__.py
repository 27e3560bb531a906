"""Where to patrol: beliefs about events, policies, Deep R-Learning and the ROS node."""
