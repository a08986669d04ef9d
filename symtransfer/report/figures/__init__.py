"""What `--plot` shows: one module a command, each with `figure(record)`."""
