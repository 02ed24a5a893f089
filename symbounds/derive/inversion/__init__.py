"""From an inequality to its threshold."""
