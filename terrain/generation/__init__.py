"""Generated land, and the ground round a build."""
