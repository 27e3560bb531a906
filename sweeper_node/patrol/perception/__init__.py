"""What the robot knows of its surroundings: the building, its own pose, and what it has detected."""
