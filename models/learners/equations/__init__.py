"""Learners written as a few lines of equations. The text is parsed against a short list, and never run as it stands."""
