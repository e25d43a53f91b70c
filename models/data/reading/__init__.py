"""Reading recordings from a table, and asking the user about whatever is ambiguous. Start at pipeline.py."""
