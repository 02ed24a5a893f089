"""Floor 5: published bounds, as their papers state them."""
