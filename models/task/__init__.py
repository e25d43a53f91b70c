"""A study as a task for a mouse or a trackpad: every trial and instruction, laid out for a script to show."""
