"""Says what a mob is doing, what it is not, and why."""
