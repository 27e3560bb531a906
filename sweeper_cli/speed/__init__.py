"""The speed benchmark. Every figure is CPU seconds, which depend little on what else the computer is doing."""
