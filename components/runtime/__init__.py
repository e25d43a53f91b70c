"""What pages run on: the session, gestures, regions, background work and files in transit."""
