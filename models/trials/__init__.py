"""Learning from step to step: the schedule, the learners and the measures."""
