"""What the page says when work fails."""

import logging

from reachlab.models.errors import InputError


def told(error: Exception, what: str, aside: str = "") -> str:
    """A user's mistake speaks for itself. Anything else is a bug in `what`, and is logged."""
    if isinstance(error, InputError):
        return str(error)
    logging.getLogger(__name__).error("%s failed", what, exc_info=error)
    return f"reachlab failed here, which is a bug{aside}: {error!r}"
