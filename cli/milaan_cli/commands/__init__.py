"""One module a command: its docstring is the summary, its `command` the click command."""
