"""Scored lists from files, the simulation, and MovieLens."""
