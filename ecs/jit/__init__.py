"""Everything that knows numba's insides. The rest of the engine sees `kernel` and plain annotations."""
