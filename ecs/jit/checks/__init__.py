"""What only users' kernels get. Our own are not keyed on this folder, and pay nothing for it."""
