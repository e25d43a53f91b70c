"""Planning a study: how many participants it needs, and in design/ the search for a better schedule."""
