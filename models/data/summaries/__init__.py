"""Summarising data without a model: group means, windows of trials, tests, and unusual participants."""
