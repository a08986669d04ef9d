"""One module a verb: it picks the method and holds the result class."""
