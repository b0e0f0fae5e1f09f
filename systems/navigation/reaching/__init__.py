"""What a mob can get to: the quick "no" for a goal that is cut off, and choosing among things by the way there."""
