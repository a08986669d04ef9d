"""The only code that issues a verdict: a core, and checkers for rankings, rates and losses."""
