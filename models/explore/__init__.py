"""Turning a study's view into the settings of a sweep, a cohort or a plan. `analysis` takes those as arguments."""
