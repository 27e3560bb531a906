"""Homing on any map, at a real base's speed."""
