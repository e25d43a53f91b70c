"""Neutral descriptions of figures, and their two renderers."""
