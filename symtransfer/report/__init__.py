"""Plain records rendered for the terminal, LaTeX, notebooks and plots."""
