"""What both nodes need from ROS 2: parameters, TF, QoS, diagnostics, messages and a main."""
