"""From a place to go to, to keys held down: moves, search and following."""
