"""Opening data on the Fit page, saying how it is to be read, and taking up a dropped or an earlier analysis."""

import hashlib
import re
from typing import Any

from reachlab.components import html
from reachlab.components.pages.fit.fitting import USUAL, fitting_of, known_learners, offered, with_fitting
from reachlab.components.pages.fit.loading import LoadedFile, kept_windows, last_read, loaded, shown
from reachlab.components.pages.fit.state import (
    FitChoices,
    StoredAnalysis,
    analysis_of,
    in_view,
    required_upload,
    with_analysis,
    with_in_view,
)
from reachlab.components.runtime import file_store
from reachlab.components.runtime.dropped import analysis_among, files_in, names_of
from reachlab.components.runtime.gestures import do, gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import EXAMPLE, PageState, Upload
from reachlab.components.widgets.controls import attributes, button, icon_button
from reachlab.models.data.analysis import OBSERVER, Analysis, analysis_in, choices_in_words
from reachlab.models.data.cleaning import ADJUSTMENTS
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.formats.files import called_together
from reachlab.models.data.formats.opening import glance_at
from reachlab.models.data.options import Reading
from reachlab.models.errors import InputError
from reachlab.models.fields import Frozen
from reachlab.models.fit.api import candidates_of
from reachlab.models.learners import LEARNERS
from reachlab.models.paradigms import ROTATION
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model
from reachlab.models.study.sequence import Block, Group
from reachlab.models.study.study import Study
from reachlab.models.study.view import View

_KEPT = 8
"""For how many kinds of file the last analysis is kept."""


class _Earlier(Frozen):
    name: str
    """Of the file that it was made for."""
    layout: str | None = None
    analysis: StoredAnalysis


class EarlierAnalyses(PageState, name="earlier analyses", belongs_to="data", page="fit"):
    latest_first: tuple[_Earlier, ...] = ()


def open_data(session: Session, key: str, name: str) -> Session:
    """A file that is plainly no table of numbers is refused, and leaves everything as it was."""
    glance_at(files_in(file_store.read(key), name))
    return _shown(session, Upload(key=key, name=name))


def open_analysis(session: Session, key: str, name: str) -> Session:
    """It is for the data that was dropped with it, or else for the open data, or else for the next."""
    file = analysis_among(content := file_store.read(key), name)
    assert file
    analysis = analysis_in(file.content)
    if file.content is not content:
        session = open_data(session, key, called_together(names_of(files_in(content, name))))
    session = _with_dropped(session, analysis).with_view(page="fit")
    return session.with_notice(f"Opened {file.name}." + ("" if session.upload else " Now drop its data."))


@gesture
def open_example_data(session: Session) -> Session:
    return _shown(session, Upload(key=EXAMPLE, name="Simulated example"))


def _shown(session: Session, upload: Upload) -> Session:
    """A file starts clean, but for what was chosen for it while none was open."""
    return _put_aside(session).with_state(Upload, **vars(upload)).with_view(page="fit")


@gesture
def close_data(session: Session) -> Session:
    closed = _put_aside(session).without_state(Upload)
    return closed.removed(f"the data “{required_upload(session).name}” from the page")


@gesture
def set_reading(session: Session, option: str, value: Any) -> Session:
    """An empty value takes an answer back."""
    said = {option: Reading.model_fields[option].default if value == "" else value}
    if option == "sheet":  # another sheet has other columns
        said["columns"] = {}
    return answered(session, reading=changed(analysis_of(session).reading, **said))


@gesture
def give_answer(session: Session, settings: dict[str, Any], stay: bool = False) -> Session:
    """After the last answer the results follow, unless the reading is to `stay` on show."""
    session = with_in_view(session, previewing=True) if stay else session
    reading = analysis_of(session).reading
    if "others" in settings and (file := last_read(session)):  # "no other column" leaves those on show their roles
        for assumed in file.found.assumed_of_columns:
            reading = reading.answered(assumed)
    return answered(session, reading=reading.answered(settings))


@gesture
def give_role_to(session: Session, role: str, value: str) -> Session:
    return give_answer(session, {"columns": {value: role}}, stay=True) if value else session


@gesture
def accept_reading(session: Session) -> Session:
    """Gives every question the answer that the reading on show has assumed."""
    if not (file := loaded(Screen(session))):
        raise InputError("the data is still being read")
    if file.found.has_open_question:
        raise InputError("first choose an answer to each question that has none marked ✓")
    own = analysis_of(session).reading
    reading = changed(file.found.reading, **{key: getattr(own, key) for key in ADJUSTMENTS})
    session = with_in_view(session, previewing=False, ticked=(), typing=None)
    return session if reading == own else answered(session, reading=reading)


@gesture
def set_paradigm(session: Session, value: str) -> Session:
    return give_answer(session, {"paradigm": {"size": 1} if value == "own" else value}, stay=True)


@gesture
def set_own_paradigm(session: Session, key: str, value: str) -> Session:
    paradigm = analysis_of(session).reading.paradigm
    own = paradigm.document if paradigm else None
    return give_answer(session, {"paradigm": (own if isinstance(own, dict) else {"size": 1}) | {key: value}}, stay=True)


@gesture
def set_schedule(session: Session, value: bool = True) -> Session:
    """Give the data the workbench's lanes as they are now, or go back to the file's own schedule."""
    study = session.study
    kept = {key: getattr(study, key) for key in ("paradigm", "reaches", "trials_per_step")}
    lanes = Study(groups=tuple(changed(group, parameters={}) for group in study.visible_groups), **kept)
    return answered(
        session, schedule=lanes if value else None, reading=changed(analysis_of(session).reading, lane=None)
    )


@gesture
def build_schedule(session: Session, blocks: list[int]) -> Session:
    lane = Group(name="Data", sequence=tuple(Block(effector="arm", rotation=0, steps=steps) for steps in blocks))
    notice = (
        f"Set the {lane.steps:,} trials' rotations here; then, on the Fit page, choose “Use the workbench's lanes”."
    )
    paradigm = analysis_of(session).reading.paradigm or ROTATION
    models = tuple(model.converted(paradigm) for model in session.study.models)
    study = session.study if session.study.paradigm == paradigm else Study(paradigm=paradigm, models=models)
    study = changed(study, groups=(lane,), trials_per_step=1, view=View(model=session.study.view.model))
    return session.opened(study).with_effect(notice=f"{notice} Undo brings your own lanes back.", offer_undo=True)


def answered(session: Session, **fields: Any) -> Session:
    """With the reading or the schedule of the analysis replaced."""
    layout = required_upload(session).layout or _layout_of(last_read(session))
    return with_analysis(session.with_state(Upload, layout=layout), **fields)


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


def _with_dropped(session: Session, analysis: Analysis) -> Session:
    """With the analysis from a file in place of the page's own."""
    taken = _taken_up(session, analysis)
    fitting, known = fitting_of(taken), known_learners(taken)
    if fitting.models:  # which refuses a bound that cannot be
        candidates_of([known[label] for label in fitting.labels], fitting.parameters)
    return taken


def _taken_up(session: Session, analysis: Analysis) -> Session:
    """A typed learner that the study has too is the study's from now on."""
    own = offered(session.study)
    session = with_analysis(session.without_state(FitChoices), **vars(analysis))
    if analysis.fit is None:
        return session
    models = [
        each.label if isinstance(each, Model) and own.get(each.label) == each else each for each in analysis.fit.models
    ]
    return with_fitting(session, models=models)


def _put_aside(session: Session) -> Session:
    """Without the open file's analysis, which is kept to be offered for the next."""
    upload, analysis = session.upload, analysis_of(session)
    if upload is None or not choices_in_words(analysis):
        return session.without_state(FitChoices) if upload else session
    file = last_read(session)
    layout, analysis = upload.layout or _layout_of(file), changed(analysis, data=file and file.origin)
    earlier = _Earlier(name=upload.name, layout=layout, analysis=analysis)
    others = [each for each in session.state(EarlierAnalyses).latest_first if each.layout != layout]
    return session.without_state(FitChoices).with_state(EarlierAnalyses, latest_first=[earlier, *others][:_KEPT])


def _layout_of(file: LoadedFile | None) -> str | None:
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


def _on_offer(screen: Screen) -> _Earlier | None:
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
    layout = upload.layout or _layout_of(file)
    earlier = next((each for each in kept if each.layout == layout), kept[0])
    then = earlier.analysis
    same_data = then.data and file.origin and then.data.sha256 == file.origin.sha256
    reading, schedule = then.reading if same_data else changed(then.reading, exclude=()), then.schedule
    if earlier.layout != layout or now.reading != Reading() or now.schedule:
        reading, schedule = changed(now.reading, **{key: getattr(reading, key) for key in ADJUSTMENTS}), now.schedule
    return changed(earlier, analysis=changed(then, reading=reading, schedule=schedule, data=None, reachlab=None))
