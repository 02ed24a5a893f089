"""Where a formula is defined, and where a variable may lie. `prove.domains` is the way in."""
