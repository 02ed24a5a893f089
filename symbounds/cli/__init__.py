"""Floor 7: arguments in, results out."""
