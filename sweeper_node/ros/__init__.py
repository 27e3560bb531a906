"""The sweeper node and the camera node: they translate messages, and little else."""
