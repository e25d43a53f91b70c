"""A talk to send: the scenes as the page draws them, recorded into one file."""
