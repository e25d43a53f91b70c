"""The search for the schedule that best tells two learners apart."""
