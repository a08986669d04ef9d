"""Checks certificates about asymptotic rates."""
