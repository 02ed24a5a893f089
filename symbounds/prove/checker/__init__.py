"""The checker, which alone says that a claim is proved. It imports no search code."""
