"""Floor 4: invert, optimize, rate, Bound and Derivation."""
