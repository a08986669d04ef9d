"""Untrusted search over rankings: enumeration, lattice search, and their workers."""
