"""What mobs do as a village."""
