"""Ways to choose the next goal."""
