"""The Architect's behaviours."""
