"""The gestures that look around: zoom, cursor, alignment, hiding and pinning."""

import math

from reachlab.components.figures.timeline import shown_span, whole_span
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.session import Session
from reachlab.models.study.edits.looks import with_line_toggled, with_pin_toggled
from reachlab.models.study.edits.places import toggled
from reachlab.models.study.study import Study

_LEAST_ZOOM = 4


@gesture
def set_zoom(session: Session, low: float | None = None, high: float | None = None) -> Session:
    """Without a range, or with one that covers everything, the axis follows the study again."""
    first, last = whole_span(session.study)
    if low is None or high is None or high - low >= last - first:
        return session.with_view(zoom=None)
    width = max(high - low, _LEAST_ZOOM)
    low = max(min((low + high - width) / 2, last - width), first)
    return session.with_view(zoom=(round(low, 2), round(low + width, 2)))


@gesture
def move_zoom(session: Session, scale: float = 1, shift: float = 0) -> Session:
    """Scale about the cursor, or pan by a share of what is shown."""
    (low, high), centre = shown_span(session.study), cursor_of(session.study)
    shift *= high - low
    return set_zoom(session, centre + (low - centre) * scale + shift, centre + (high - centre) * scale + shift)


@gesture
def set_cursor(session: Session, value: float = 0, by: int = 0, group: str | None = None) -> Session:
    """A click on a curve also selects its `group`."""
    if any(each.name == group for each in session.study.groups):
        session = session.with_view(group=group)
    low, high = shown_span(session.study)
    position = cursor_of(session.study) + by if by else round(value)
    return session.with_view(cursor=min(max(position, math.ceil(low)), math.floor(high)))


@gesture
def show_blocks_from(session: Session, value: int | str) -> Session:
    return session.with_view(first_block=value)


@gesture
def set_alignment(session: Session, value: str) -> Session:
    return session.with_view(align=value, zoom=None, cursor=None)


@gesture
def toggle_panel(session: Session, panel: str, value: bool | None = None) -> Session:
    return session.with_view(panels=toggled(session.study.view.panels, panel), enlarged=None)


@gesture
def toggle_line(session: Session, model: str, entry: str = "error") -> Session:
    return session.with_study(with_line_toggled(session.study, model, entry))


@gesture
def toggle_pin(session: Session) -> Session:
    toggled = session.with_study(with_pin_toggled(session.study))
    return toggled if toggled.study.view.pinned else toggled.removed("the ghosts")


def cursor_of(study: Study) -> int:
    """Where the cursor rests while the pointer is elsewhere."""
    low, high = shown_span(study)
    return min(max(1 if study.view.cursor is None else study.view.cursor, math.ceil(low)), math.floor(high))


@gesture
def try_lane(session: Session, group: str) -> Session:
    return session.with_view(page="task", group=group)
