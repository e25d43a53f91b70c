"""Fitting learners to data, and comparing the fits."""
