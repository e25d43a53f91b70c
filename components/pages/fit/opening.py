"""Opening data on the Fit page, and saying how it is to be read."""

import shlex
from collections.abc import Sequence
from typing import Any

from reachlab.components.pages.fit import earlier_answers
from reachlab.components.pages.fit.dropped import files_in, names_in
from reachlab.components.pages.fit.loading import last_read
from reachlab.components.pages.fit.state import EXAMPLE, Upload, required_upload, with_choices, with_upload
from reachlab.components.runtime import file_store
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.session import Session
from reachlab.models.data.columns.roles import roles_of
from reachlab.models.data.formats.opening import glance_at
from reachlab.models.data.options import flags_of
from reachlab.models.errors import InputError
from reachlab.models.study.edits.places import changed
from reachlab.models.study.sequence import Block, Group
from reachlab.models.study.study import Study


def open_data(session: Session, key: str, name: str) -> Session:
    """A file that is plainly no table of numbers is refused, and leaves everything as it was."""
    glance_at(files_in(file_store.read(key), name))
    return _shown(session, Upload(key=key, name=name))


@gesture
def open_example_data(session: Session) -> Session:
    return _shown(session, Upload(key=EXAMPLE, name="Simulated example"))


@gesture
def close_data(session: Session) -> Session:
    closed = with_upload(earlier_answers.with_answers_kept(session), None)
    return closed.removed(f"the data “{required_upload(session).name}” from the page")


@gesture
def set_reading(session: Session, option: str, value: Any) -> Session:
    """An empty value takes an answer back."""
    said = {option: None if value == "" else value}
    if option == "sheet":  # another sheet has other columns
        said["columns"] = {}
    return _answered(session, reading=changed(required_upload(session).reading, **said))


@gesture
def give_answer(session: Session, settings: dict[str, Any]) -> Session:
    return _answered(session, reading=required_upload(session).reading.answered(settings))


@gesture
def set_role(session: Session, column: str, value: str, previewing: bool = True) -> Session:
    """To give a role to one column is to take it from any other, unless several can have it. Empty takes it back."""
    chosen = {name: role for name, role in required_upload(session).reading.columns.items() if name != column}
    file = last_read(session)
    roles = roles_of(file.table, chosen, strict=False) if file and file.table else {}
    is_wide = "participant" not in roles.values() and list(roles.values()).count("hand") > 1
    if value and not (is_wide and previewing and value == roles.get(column) == "hand"):  # not just put back
        shared = value == "ignore" or (value == "hand" and is_wide)
        chosen = {name: role for name, role in chosen.items() if shared or role != value} | {column: value}
    return set_reading(with_choices(session, previewing=previewing), "columns", chosen)


@gesture
def set_schedule(session: Session, value: bool = True) -> Session:
    """Give the data the workbench's lanes as they are now, or go back to the file's own schedule."""
    study = session.study
    lanes = Study(groups=tuple(study.visible_groups), reaches=study.reaches, trials_per_step=study.trials_per_step)
    return _answered(
        session, schedule=lanes if value else None, reading=changed(required_upload(session).reading, lane=None)
    )


@gesture
def build_schedule(session: Session, blocks: list[int]) -> Session:
    lane = Group(name="Data", sequence=tuple(Block(effector="arm", rotation=0, steps=steps) for steps in blocks))
    notice = (
        f"Set the {lane.steps:,} trials' rotations here; then, on the Fit page, choose “Use the workbench's lanes”."
    )
    return session.opened(Study(groups=(lane,))).with_notice(notice)


@gesture
def answer_as_before(session: Session) -> Session:
    earlier = earlier_answers.offered(session, last_read(session))
    if earlier is None:
        raise InputError("no earlier file had these columns")
    return _answered(session, reading=earlier.reading, schedule=earlier.schedule)


@gesture
def copy_command(session: Session, name: str = "data", more: Sequence[str] = ()) -> Session:
    upload = required_upload(session)
    names = ["simulated.csv"] if upload.key == EXAMPLE else names_in(file_store.read(upload.key), upload.name)
    paths = [shlex.quote(f"./{each}" if each.startswith("-") else each) for each in names]
    schedule = ["--schedule study.json"] if upload.schedule else []
    notice = "Command copied."
    if name == "data":
        notice += " Its options also work with reachlab fit and reachlab summary."
    if upload.schedule:
        notice += " For its schedule, save the workbench's lanes as study.json."
    flags = flags_of(upload.reading.model_dump(exclude_defaults=True))
    command = " ".join(filter(None, ["reachlab", name, *paths, *schedule, flags, *map(shlex.quote, more)]))
    return session.with_effect(copy_text=command).with_notice(notice)


def _answered(session: Session, **fields: Any) -> Session:
    upload = required_upload(session)
    upload = changed(upload, layout=upload.layout or earlier_answers.layout_of(last_read(session)), **fields)
    return with_choices(with_upload(session, upload), paused=False)


def _shown(session: Session, upload: Upload) -> Session:
    opened = with_upload(earlier_answers.with_answers_kept(session), upload)
    return with_choices(opened, focus=None, previewing=False, paused=False).with_view(page="fit")
