"""Learners written as a few lines of equations.

The text is parsed into a tree of allowed operations, and is never run as Python.
"""
