"""What happens to entities and blocks: damage, fire, breath, effects, death, edits."""
