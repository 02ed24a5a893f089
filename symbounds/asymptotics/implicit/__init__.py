"""The last solution y of an equation F(x, y) = 0, as x -> oo."""
