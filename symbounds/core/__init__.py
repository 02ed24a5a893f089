"""Floor 0: formulas as written, domains, steps, errors, limits, and what is known of each function."""
