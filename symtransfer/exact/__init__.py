"""Exact numbers, certified signs, and identities and inequalities between formulas."""
