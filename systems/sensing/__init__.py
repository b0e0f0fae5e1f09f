"""How mobs find out about the world: the neighbour grid, targeting and sensors."""
