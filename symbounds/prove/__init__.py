"""Floor 3: proofs and counterexamples."""
