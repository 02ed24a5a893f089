"""Floor 6: results to LaTeX, HTML and figures."""
