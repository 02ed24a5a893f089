"""The search for proofs. A fault here can cost an answer, never the truth."""
