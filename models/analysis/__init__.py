"""Questions put to a model: sweeps, simulated cohorts, and the planning of a study."""
