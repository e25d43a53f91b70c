"""Edits, each a pure function from one study to the next."""
