"""Floor 5: from a LaTeX project to claims and findings."""
