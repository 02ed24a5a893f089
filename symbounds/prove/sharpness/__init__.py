"""How nearly a claim holds: the best constant, and the numbers that one would write for it."""
