"""Exact points at which a claim fails. `prove.refute` is the way in."""
