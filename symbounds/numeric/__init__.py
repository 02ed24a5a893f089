"""Floor 2: certified numbers."""
