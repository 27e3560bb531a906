"""The commands of the sweeping half."""
