"""What all pages share: the session, gestures, the one callback and the server."""
