"""The Sweeps page."""

from reachlab.components.pages.explore.page import PAGE

__all__ = ["PAGE"]
