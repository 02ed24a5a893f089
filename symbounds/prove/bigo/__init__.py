"""Uniform big-O: a constant, or a path that rules one out. `prove.order` is the way in."""
