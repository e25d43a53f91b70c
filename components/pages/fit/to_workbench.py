"""Carrying data and fits over to the workbench, and noticing when the two pages no longer agree."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace

from reachlab.components.figures.description import Figure
from reachlab.components.pages.fit.figures.fit import over_data
from reachlab.components.pages.fit.fitting import finished, offered, work
from reachlab.components.pages.fit.loading import loaded, remembered
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import Upload
from reachlab.models.data.recordings import Data
from reachlab.models.data.shared_lanes import lane_as_run
from reachlab.models.errors import InputError
from reachlab.models.fit.comparison import fitted_study
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import MAX_MODELS
from reachlab.models.study.looks import line_key
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study
from reachlab.models.trials.schedule import schedule_of

LANES_CHANGED = "The workbench's lanes have changed. This data still has them as they were."
DATA_CHANGED = "Your data has changed since these curves were fitted: on Fit, press Use in workbench again."


@gesture
def use_in_workbench(session: Session) -> Session:
    screen = Screen(session)
    result, file = work(screen).result, screen.once(loaded)
    data = file and file.data
    study = fitted_study(data) if result is None and isinstance(data, Data) else finished(session).study()
    study = _with_typed_kept(study, session.study)
    if not isinstance(data, Data):
        return session.opened(study).with_view(page="reach").with_notice("The observer has the fitted values.")
    session = session.opened(study).with_state(Upload, overlaid=True, fitted_to=result and _checksum_of(data))
    notice = "The pale lines are your data. Links and saved studies leave it out."
    return session.with_view(panels=("hand", "state")).with_notice(notice)


def _with_typed_kept(fitted: Study, before: Study) -> Study:
    """The typed learners that were not fitted stay in the study, hidden, since nothing else holds their equations."""
    taken = {model.label for model in fitted.models}
    kept = [model for label, model in offered(before).items() if model.equations and label not in taken]
    if len(fitted.models) + len(kept) > MAX_MODELS:
        raise InputError(f"with your typed learners, that would be over {MAX_MODELS} learners; untick some others")
    view = changed(fitted.view, hidden_lines=tuple(line_key(model.label) for model in kept))
    return changed(fitted, models=(*fitted.models, *kept), view=view)


def overlaid(screen: Screen, figure: Figure) -> Figure:
    upload = screen.session.upload
    file = screen.once(loaded) if upload and upload.overlaid else None
    if not (upload and file):
        return figure
    data = file.data if isinstance(file.data, Data) else None
    now = remembered(data, "checksum", lambda: _checksum_of(data)) if data else ""
    figure = over_data(figure, data) if data else figure
    if now.startswith(upload.fitted_to or "") or not figure.panels:
        return figure
    return replace(figure, panels=(replace(figure.panels[0], note=DATA_CHANGED), *figure.panels[1:]))


def _checksum_of(data: Data) -> str:
    """Of the reaches, and then of all else that a fit rests on. Version 0.1 kept only the first half."""
    hand = b"".join(each.hand.tobytes() for each in data.recordings)
    rest = b"".join(
        part
        for each in data.recordings
        for part in (
            each.group.encode(),
            each.lane.model_dump_json().encode(),
            *(a.tobytes() for a in each.per_trial.values()),
        )
    )
    return "".join(hashlib.sha256(part).hexdigest()[:16] for part in (hand, rest))


def lanes_changed(study: Study, given: Study | None, data: object) -> bool:
    """Whether the lanes differ from those that the data was given, and from the data's own, which may be shorter."""
    if given is None:
        return False
    if not isinstance(data, Data):
        return (_steps(study.visible_groups), study.reaches) != (
            _steps(given.groups),
            given.reaches,
        )
    now = _steps(study.visible_groups)
    return now != _steps(given.groups) and now != _steps(map(lane_as_run, data.recordings))


def _steps(groups: Iterable[Group]) -> set[bytes]:
    return {schedule_of(group).steps.tobytes() for group in groups}
