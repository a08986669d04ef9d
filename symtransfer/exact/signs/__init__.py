"""The workings of `exact.inequality`, which is the only module that should import them."""
