"""How mobs choose what to do."""
