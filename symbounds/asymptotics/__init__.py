"""Floor 2: leading terms.

`question` takes a formula and a limit, and `problem` turns the limit into x -> oo. There `germs` finds
leading terms, on the `scale` and by `multiseries`. Other functions are first made elementary by `special`
and `sums`. `implicit` solves equations.
"""
