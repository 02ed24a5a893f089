"""The Jinja templates of reports."""
