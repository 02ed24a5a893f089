"""Floor 5: dimensions of finite classes, and the RBF experiment."""
