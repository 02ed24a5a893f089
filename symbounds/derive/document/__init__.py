"""The parts of a `Derivation`: its blocks, its prose, its checks, its statements and its numbers."""
