"""The commands of the escape half."""
