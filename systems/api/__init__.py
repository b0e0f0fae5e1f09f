"""What behaviours, sensors and facts are, and the views of an entity that they work through."""
