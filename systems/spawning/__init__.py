"""How entities come and go: breeding, summoning and expiry."""
