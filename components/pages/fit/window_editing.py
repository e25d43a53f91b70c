"""The windows that the user has named. They are kept in trials, so that a change of cycles does not move them."""

from collections.abc import Sequence

from reachlab.components.pages.fit.looking import Shown, required
from reachlab.components.pages.fit.state import in_view, with_analysis, with_in_view
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.session import Session
from reachlab.models.data.summaries.windows import (
    Window,
    step_numbers,
    usual_windows,
    window_in_steps,
    window_in_trials,
    window_of,
    windows_for,
)
from reachlab.models.errors import InputError
from reachlab.models.study.edits.places import changed, unused_name


def windows_of(shown: Shown) -> list[Window]:
    """In the steps on show, and cut to those that the data has. Until the user changes one, they are the usual."""
    (first, last), kept = step_numbers(shown.data), shown.analysis.windows
    windows = usual_windows(shown.everyone) if kept is None else [window_in_steps(shown.data, each) for each in kept]
    within = (each for each in windows if each.first <= last and each.last >= first)
    return [changed(each, first=max(each.first, first), last=min(each.last, last)) for each in within]


def selected_of(session: Session, windows: Sequence[Window]) -> str | None:
    names = [each.name for each in windows]
    return next((name for name in (in_view(session).window, "late", *names) if name in names), None)


@gesture
def add_window(session: Session, first: int, last: int, name: str | None = None) -> Session:
    shown = required(session)
    taken = {each.name for each in windows_of(shown)}
    window = window_of(name or unused_name("window", taken, 1), (first, last))
    return with_in_view(_put(session, shown, None, window), view="windows", window=window.name, naming=not name)


@gesture
def rename_window(session: Session, name: str, value: str) -> Session:
    shown = required(session)
    old = _named(shown, name)
    window = window_of(value.strip() or name, (old.first, old.last))
    return with_in_view(_put(session, shown, name, window), window=window.name)


@gesture
def move_window(session: Session, name: str, value: str) -> Session:
    return with_in_view(_put(session, required(session), name, window_of(name, value)), window=name)


@gesture
def remove_window(session: Session, name: str) -> Session:
    return with_in_view(_put(session, required(session), name, None)).removed(f"the window “{name}”")


@gesture
def pick_window(session: Session, step: int) -> Session:
    """Selects the shortest window that holds this step."""
    holding = [each for each in windows_of(required(session)) if each.first <= step <= each.last]
    return with_in_view(session, window=min(holding, key=lambda w: w.last - w.first).name) if holding else session


def _named(shown: Shown, name: str) -> Window:
    if window := next((each for each in windows_of(shown) if each.name == name), None):
        return window
    raise InputError("that window is gone")


def _put(session: Session, shown: Shown, old: str | None, new: Window | None) -> Session:
    """With one window taken out, or one put in, or both. The others keep their exact trials."""
    windows = windows_for(
        shown.data, [*(each for each in windows_of(shown) if each.name != old), *([new] if new else [])]
    )
    return with_analysis(session, windows=sorted(kept_windows(shown, windows), key=lambda w: (w.first, w.last)))


def kept_windows(shown: Shown, windows: Sequence[Window] | None = None) -> list[Window]:
    """These windows, by default those on show, in trials. One that is as it was keeps its exact trials."""
    exact = {window_in_steps(shown.data, each): each for each in shown.analysis.windows or ()}
    return [
        exact.get(each) or window_in_trials(shown.data, each)
        for each in (windows_of(shown) if windows is None else windows)
    ]
