"""From a checked definition to components, and to the tables that kernels read."""
