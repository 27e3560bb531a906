"""Helpers and stand-ins that several groups of tests share."""
