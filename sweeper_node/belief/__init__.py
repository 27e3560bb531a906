"""What the robot has seen, what it has learned from that, and what it therefore expects to find."""
