"""The parts of a LaTeX document: text, formulas, displays, tables and figures."""
