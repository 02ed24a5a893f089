"""The bundled derivations. Each module builds one Derivation."""
