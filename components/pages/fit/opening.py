"""Opening data on the Fit page, and saying how it is to be read."""

from typing import Any

from reachlab.components.pages.fit import analyses
from reachlab.components.pages.fit.loading import last_read, loaded
from reachlab.components.pages.fit.state import analysis_of, required_upload, with_analysis, with_in_view
from reachlab.components.runtime import file_store
from reachlab.components.runtime.dropped import analysis_among, files_in, names_of
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import EXAMPLE, Upload
from reachlab.models.data.analysis import analysis_in
from reachlab.models.data.cleaning import ADJUSTMENTS
from reachlab.models.data.formats.opening import glance_at
from reachlab.models.data.options import Reading
from reachlab.models.errors import InputError
from reachlab.models.paradigms import ROTATION
from reachlab.models.study.edits.places import changed
from reachlab.models.study.sequence import Block, Group
from reachlab.models.study.study import Study
from reachlab.models.study.view import View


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
        first, *others = names_of(files_in(content, name))
        session = open_data(session, key, f"{first} and {len(others):,} more" if others else first)
    session = analyses.with_dropped(session, analysis).with_view(page="fit")
    return session.with_notice(f"Opened {file.name}." + ("" if session.upload else " Now drop its data."))


@gesture
def open_example_data(session: Session) -> Session:
    return _shown(session, Upload(key=EXAMPLE, name="Simulated example"))


@gesture
def close_data(session: Session) -> Session:
    closed = analyses.put_aside(session).without_state(Upload)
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
    layout = required_upload(session).layout or analyses.layout_of(last_read(session))
    return with_analysis(session.with_state(Upload, layout=layout), **fields)


def _shown(session: Session, upload: Upload) -> Session:
    """A file starts clean, but for what was chosen for it while none was open."""
    return analyses.put_aside(session).with_state(Upload, **vars(upload)).with_view(page="fit")
