"""The rows of `speed.py`. Each returns two times, in seconds."""
