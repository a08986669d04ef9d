"""The claim language: its grammar, its tree, and claim files."""
