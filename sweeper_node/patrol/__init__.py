"""Everything that the sweeper node decides, without ROS: goals, maps, events, charging and memory."""
