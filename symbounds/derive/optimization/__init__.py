"""From an objective to its optimum."""
