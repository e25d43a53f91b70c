"""The One reach page."""
