"""Learning from step to step: the schedule, the engine, the measures and the claims."""
