"""Bundled claim files. They hold statements and hints, never verdicts."""
