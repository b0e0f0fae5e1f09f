"""Every way of changing a world between two ticks. `Simulation` has a method for each, with its documentation."""
