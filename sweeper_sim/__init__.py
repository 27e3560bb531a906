"""Simulated floors, events and robots."""
