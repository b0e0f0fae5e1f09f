"""What keeps a mob from harm as it gets about: water, currents, hazards and those who hunt it."""
