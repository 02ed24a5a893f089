"""Floor 1: text, LaTeX and SymPy in; readable formulas out."""
