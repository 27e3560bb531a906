"""Simulators for the escape half: the report's room, and a real base on any map."""
