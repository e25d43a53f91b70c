"""What the user can do on the Fit page."""

from typing import Any

from reachlab.components.pages.fit.cache import remembered
from reachlab.components.pages.fit.candidates import fitting_of, key_of, known_learners, with_fitting, with_typed_kept
from reachlab.components.pages.fit.loading import loaded
from reachlab.components.pages.fit.staleness import checksum_of
from reachlab.components.pages.fit.state import with_in_view
from reachlab.components.pages.fit.work import finished, work
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import Upload
from reachlab.models.data.recordings import Data
from reachlab.models.fit.api import candidates_of
from reachlab.models.fit.comparison import fitted_study
from reachlab.models.fit.methods import methods_text
from reachlab.models.fit.space import Space, freed_in, space_of
from reachlab.models.observer import tracking
from reachlab.models.study.edits.equations import widened
from reachlab.models.study.edits.places import changed

_USUAL_BOOTSTRAP = 200


@gesture
def set_fit_method(session: Session, name: str, value: Any) -> Session:
    """A fit of the mean starts with a bootstrap, which is where its intervals come from."""
    options = {name: value or 0} | ({"bootstrap": _USUAL_BOOTSTRAP} if value == "mean" else {})
    options |= {"by": "all"} if value == "population" else {}
    return with_fitting(session, method=fitting_of(session).method.with_options(**options))


@gesture
def set_fit_pair(session: Session, y: str, x: str, axis: str, value: str) -> Session:
    return with_in_view(session, pair=(value, x) if axis == "y" else (y, value))


@gesture
def toggle_fitted(session: Session, name: str, value: bool) -> Session:
    fitting = fitting_of(session)
    ticked = dict(zip(fitting.labels, fitting.models, strict=True))
    models = (
        {**ticked, name: ticked.get(name, name)} if value else {k: v for k, v in ticked.items() if k != name}
    ).values()
    return with_in_view(with_fitting(session, models=tuple(models)), focus=name if value else None)


def _with_room_for(session: Session, model: str, name: str, value: Any) -> Session:
    """A typed learner's range widens to hold a bound or a value, as it does on the workbench."""
    models = [widened(each, name, value) if key_of(each) == model else each for each in session.study.models]
    return session.with_study(changed(session.study, models=models))


@gesture
def set_fit_parameter(session: Session, model: str, name: str, key: str, value: Any) -> Session:
    """`key` is "state" (free or fixed), "value", "low" or "high"."""
    if key != "state" and value != "":
        session = _with_room_for(session, model, name, value)
    settings = fitting_of(session).parameters
    if key in ("low", "high"):
        low, high = space_for(session, model, settings.get(model, {})).bounds[name]
        value = [value, high] if key == "low" else [low, value]
    own = settings.get(model, {}) | {name: "fixed" if value == "" else value}
    space_for(session, model, own)  # refuses what cannot be
    return with_in_view(with_fitting(session, parameters=settings | {model: own}), focus=model)


@gesture
def use_in_workbench(session: Session) -> Session:
    screen = Screen(session)
    result, file = work(screen).result, screen.once(loaded)
    data = file and file.data
    study = fitted_study(data) if result is None and isinstance(data, Data) else finished(session).study()
    study = with_typed_kept(study, session.study)
    if not isinstance(data, Data):
        return session.opened(study).with_view(page="reach").with_notice("The observer has the fitted values.")
    session = session.opened(study).with_state(Upload, overlaid=True, fitted_to=result and checksum_of(data))
    notice = "The pale lines are your data. Links and saved studies leave it out."
    return session.with_view(panels=("hand", "state")).with_notice(notice)


@gesture
def copy_methods(session: Session) -> Session:
    return session.with_effect(copy_text=methods_text(finished(session))).with_notice("Methods copied.")


def space_for(session: Session, model: str, settings: dict[str, Any]) -> Space:
    if model == "observer":
        return space_of(tracking.PARAMETERS, dict(tracking.PUBLISHED), settings)
    data = file.data if (file := loaded(Screen(session))) else None
    freed = remembered(data, "freed", lambda: freed_in(data.recordings)) if isinstance(data, Data) else ()
    known = known_learners(session)[model]
    known = known.converted(data.paradigm) if isinstance(data, Data) else known
    return candidates_of([known], {model: settings}, freed)[0][1]
