"""Who may drive, and where to: the sweep, tasks and charging, all through one driver."""
