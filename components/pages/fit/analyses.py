"""The page's analysis as a document: saving it, taking up one that was dropped, and offering an earlier file's."""

import hashlib
import re
from typing import Any

from reachlab.components import html
from reachlab.components.pages.fit.candidates import USUAL, fitting_of, known_learners, offered, with_fitting
from reachlab.components.pages.fit.loading import Loaded, last_read, loaded
from reachlab.components.pages.fit.looking import shown
from reachlab.components.pages.fit.state import (
    Analysing,
    StoredAnalysis,
    analysis_of,
    in_view,
    with_analysis,
    with_in_view,
)
from reachlab.components.pages.fit.window_editing import kept_windows
from reachlab.components.runtime.gestures import do, gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import State
from reachlab.components.widgets.controls import attributes, button, icon_button
from reachlab.models.data.analysis import OBSERVER, Analysis, choices_in_words
from reachlab.models.data.cleaning import ADJUSTMENTS
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.options import Reading
from reachlab.models.errors import InputError
from reachlab.models.fields import Frozen
from reachlab.models.fit.api import candidates_of
from reachlab.models.learners import LEARNERS
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model

_KEPT = 8
"""For how many kinds of file the last analysis is kept."""


class Earlier(Frozen):
    name: str
    """Of the file that it was made for."""
    layout: str | None = None
    analysis: StoredAnalysis


class EarlierAnalyses(State, name="earlier analyses", belongs_to="data", page="fit"):
    latest_first: tuple[Earlier, ...] = ()


def whole_analysis(screen: Screen) -> Analysis:
    """The analysis as it runs anywhere: with its data's checksum, and its typed learners spelled out."""
    session, file, found = screen.session, screen.once(loaded), screen.once(shown)
    analysis, fitting, known = analysis_of(session), fitting_of(session), known_learners(session)
    models = [known[each] if isinstance(each, str) and each not in LEARNERS else each for each in fitting.models]
    fitting = changed(fitting, models=models)
    if file and isinstance(file.data, Endpoints):
        fitting = changed(fitting, models=[OBSERVER], method=changed(fitting.method, by="all", bootstrap=0, folds=None))
    parameters = {label: own for label, own in fitting.parameters.items() if own and label in fitting.labels}
    if found:
        there = set(found.as_read.participants)
        reading = changed(analysis.reading, exclude=[name for name in analysis.reading.exclude if name in there])
        analysis = changed(analysis, reading=reading, windows=analysis.windows and kept_windows(found))
    return changed(analysis, data=file and file.origin, fit=changed(fitting, parameters=parameters))


def with_dropped(session: Session, analysis: Analysis) -> Session:
    """With the analysis from a file in place of the page's own."""
    taken = _taken_up(session, analysis)
    fitting, known = fitting_of(taken), known_learners(taken)
    if fitting.models:  # which refuses a bound that cannot be
        candidates_of([known[label] for label in fitting.labels], fitting.parameters)
    return taken


def _taken_up(session: Session, analysis: Analysis) -> Session:
    """A typed learner that the study has too is the study's from now on."""
    own = offered(session.study)
    session = with_analysis(session.without_state(Analysing), **vars(analysis))
    if analysis.fit is None:
        return session
    models = [
        each.label if isinstance(each, Model) and own.get(each.label) == each else each for each in analysis.fit.models
    ]
    return with_fitting(session, models=models)


def put_aside(session: Session) -> Session:
    """Without the open file's analysis, which is kept to be offered for the next."""
    upload, analysis = session.upload, analysis_of(session)
    if upload is None or not choices_in_words(analysis):
        return session.without_state(Analysing) if upload else session
    file = last_read(session)
    layout, analysis = upload.layout or layout_of(file), changed(analysis, data=file and file.origin)
    earlier = Earlier(name=upload.name, layout=layout, analysis=analysis)
    others = [each for each in session.state(EarlierAnalyses).latest_first if each.layout != layout]
    return session.without_state(Analysing).with_state(EarlierAnalyses, latest_first=[earlier, *others][:_KEPT])


def layout_of(file: Loaded | None) -> str | None:
    """A digest of a file's columns, or of its sheets if one is yet to be chosen. Numbers in names do not count."""
    if file and file.found.table:
        names = list(file.found.table.names)
    elif file and file.found.questions:
        names = [f"{key} {value}" for each in file.found.questions[0].answers for key, value in each.settings.items()]
    else:
        return None
    kinds = sorted({re.sub(r"\d+", "#", name.casefold()) for name in names})
    return hashlib.sha256(repr(kinds).encode()).hexdigest()[:16]


def offer(screen: Screen) -> Any:
    """The last analysis, with all that it would set, until the open file has choices of its own."""
    if not (earlier := _on_offer(screen)):
        return None
    have = choices_in_words(analysis_of(screen.session))
    usual = choices_in_words(Analysis(fit=USUAL))
    said = "; ".join(each for each in choices_in_words(earlier.analysis) if each not in (*have, *usual))
    if not said:
        return None
    parts = [
        html.Span([f"For {earlier.name} you chose: ", html.B(said), "."], className="told", title=said),
        button("Use that analysis", do(use_earlier_analysis), name="same-answers"),
        icon_button("close", "Start clean", do(decline_earlier_analysis), name="decline-earlier"),
    ]
    return html.Div(parts, className="offer", **attributes("earlier-answers"))


@gesture
def use_earlier_analysis(session: Session) -> Session:
    if not (earlier := _on_offer(Screen(session))):
        raise InputError("there is no earlier analysis to use")
    return with_in_view(_taken_up(session, earlier.analysis), declined=True)


@gesture
def decline_earlier_analysis(session: Session) -> Session:
    return with_in_view(session, declined=True)


def _on_offer(screen: Screen) -> Earlier | None:
    """That of the last file with these columns, or else the last of all without its answers about its own columns.

    Exclusions fit no other data.
    """
    session, file = screen.session, screen.once(loaded)
    upload, now, kept = session.upload, analysis_of(session), session.state(EarlierAnalyses).latest_first
    if not (kept and upload and file) or in_view(session).declined:
        return None
    has_chosen = now.fit or now.windows is not None or now.data or any(now.compare.in_words())
    if has_chosen or any(getattr(now.reading, key) for key in ADJUSTMENTS):
        return None
    layout = upload.layout or layout_of(file)
    earlier = next((each for each in kept if each.layout == layout), kept[0])
    then = earlier.analysis
    same_data = then.data and file.origin and then.data.sha256 == file.origin.sha256
    reading, schedule = then.reading if same_data else changed(then.reading, exclude=()), then.schedule
    if earlier.layout != layout or now.reading != Reading() or now.schedule:
        reading, schedule = changed(now.reading, **{key: getattr(reading, key) for key in ADJUSTMENTS}), now.schedule
    return changed(earlier, analysis=changed(then, reading=reading, schedule=schedule, data=None, reachlab=None))
