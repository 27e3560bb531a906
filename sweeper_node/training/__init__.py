"""Deep R-Learning in torch. Nothing that runs on a robot imports this package."""
