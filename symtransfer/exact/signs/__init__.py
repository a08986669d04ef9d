"""The steps by which `exact.inequality` proves a sign."""
