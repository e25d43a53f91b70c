"""Users' data: import, fits, comparison and planning."""
