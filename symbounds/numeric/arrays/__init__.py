"""`evaluate` on NumPy arrays. Start at `grid`."""
