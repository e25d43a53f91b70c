"""Gestures: what the user did, as a function from one session to the next."""

from collections.abc import Callable
from typing import Any, TypeVar

import orjson

from reachlab.components.runtime.session import Session

Handler = TypeVar("Handler", bound=Callable[..., Session])
Gesture = dict[str, Any]

HANDLERS: dict[str, Callable[..., Session]] = {}


def gesture(handler: Handler) -> Handler:
    """Lets the page call `handler(session, **arguments)` by its name. InputError refuses the gesture."""
    if HANDLERS.setdefault(handler.__name__, handler) is not handler:
        raise RuntimeError(f"two gestures are named {handler.__name__}")
    return handler


def do(handler: Callable[..., Session], **arguments: Any) -> Gesture:
    """A call to make later. `also=[region, ...]` names regions that follow a drag besides the page's live ones."""
    return {"do": handler.__name__, **arguments}


def on(**triggers: Any) -> dict[str, Any]:
    """The attributes through which the page's scripts learn what an element does; see docs/architecture.md."""
    return {f"data-{name}": orjson.dumps(value).decode() for name, value in triggers.items() if value is not None}


@gesture
def set_value(session: Session, place: list[str | int], value: Any) -> Session:
    """Put a value anywhere in the study."""
    return session.put(place, value)


@gesture
def refresh(session: Session) -> Session:
    return session
