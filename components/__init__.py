"""All that people see and touch: the pages, the figures and the command line."""
