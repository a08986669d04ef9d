"""Checks certificates about rankings."""
