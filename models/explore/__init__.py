"""Explore: sweeps over a grid of values, and cohorts of simulated people. Plans draw on the same people."""
