"""Reading a schedule, which has conditions but no reaches, from a file or from pasted cells."""
