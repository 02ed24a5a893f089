"""Floor 2: leading terms."""
