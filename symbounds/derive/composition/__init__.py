"""New bounds from old ones. Each step is proved and recorded, or refused with the reason."""
