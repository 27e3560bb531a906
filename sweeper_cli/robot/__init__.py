"""Real robots: their presets, and the files that robot.launch.py needs."""
