"""Results, and the files that show them."""
