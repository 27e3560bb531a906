"""Turns a forecast into a few good routes, and describes each for the network."""
