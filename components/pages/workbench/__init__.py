"""The Workbench page."""
