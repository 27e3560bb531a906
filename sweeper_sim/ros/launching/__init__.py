"""The parts of the launch files.

`ros2 launch` imports these in the system's Python, so they use ROS and the standard library alone.
"""
