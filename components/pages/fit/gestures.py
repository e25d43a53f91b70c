"""What the user can do on the Fit page."""

from typing import Any

from reachlab.components.pages.fit.cache import remembered
from reachlab.components.pages.fit.candidates import key_of, offered, with_typed_kept
from reachlab.components.pages.fit.loading import loaded
from reachlab.components.pages.fit.staleness import checksum_of
from reachlab.components.pages.fit.state import choices_of, required_upload, with_choices, with_upload
from reachlab.components.pages.fit.work import finished, work
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.models.data.recordings import Data
from reachlab.models.fitting.comparison import study_of
from reachlab.models.fitting.fits import candidates_of
from reachlab.models.fitting.freeing import freed_in
from reachlab.models.fitting.methods import methods_paragraph
from reachlab.models.fitting.space import Space, space_of
from reachlab.models.observer import tracking
from reachlab.models.study.edits.equations import widened
from reachlab.models.study.edits.places import changed, toggled


@gesture
def set_fit_choice(session: Session, name: str, value: Any) -> Session:
    looking = name in ("previewing", "focus")
    return with_choices(session, **({} if looking else {"paused": False}) | {name: value})


@gesture
def set_fit_method(session: Session, name: str, value: Any) -> Session:
    return set_fit_choice(session, "method", changed(choices_of(session).method, **{name: value or 0}))


@gesture
def toggle_fitted(session: Session, name: str, value: bool) -> Session:
    choices = choices_of(session)
    models = toggled(choices.models, name) if value != (name in choices.models) else choices.models
    return with_choices(session, models=models, focus=name if value else None, paused=False)


def _with_room_for(session: Session, model: str, name: str, value: Any) -> Session:
    """A typed learner's range widens to hold a bound or a value, as it does on the workbench."""
    models = [widened(each, name, value) if key_of(each) == model else each for each in session.study.models]
    return session.with_study(changed(session.study, models=models))


@gesture
def set_fit_parameter(session: Session, model: str, name: str, key: str, value: Any) -> Session:
    """`key` is "state" (free or fixed), "value", "low" or "high"."""
    if key != "state" and value != "":
        session = _with_room_for(session, model, name, value)
    settings = choices_of(session).settings
    if key in ("low", "high"):
        low, high = space_for(session, model, settings.get(model, {})).bounds[name]
        value = [value, high] if key == "low" else [low, value]
    own = settings.get(model, {}) | {name: "fixed" if value == "" else value}
    space_for(session, model, own)  # refuses what cannot be
    return set_fit_choice(with_choices(session, focus=model), "settings", settings | {model: own})


@gesture
def use_in_workbench(session: Session) -> Session:
    screen = Screen(session)
    result, file = work(screen).result, screen.once(loaded)
    data = file and file.data
    study = study_of(data) if result is None and isinstance(data, Data) else finished(session).study()
    study = with_typed_kept(study, session.study)
    if not isinstance(data, Data):
        return session.opened(study).with_view(page="reach").with_notice("The observer has the fitted values.")
    upload = changed(required_upload(session), overlaid=True, fitted_to=result and checksum_of(data))
    session = with_upload(session.opened(study), upload)
    notice = "The pale lines are your data. Links and saved studies leave it out."
    return session.with_view(panels=("hand", "state")).with_notice(notice)


@gesture
def copy_methods(session: Session) -> Session:
    return session.with_effect(copy_text=methods_paragraph(finished(session))).with_notice("Methods copied.")


def space_for(session: Session, model: str, settings: dict[str, Any]) -> Space:
    if model == "observer":
        return space_of(tracking.PARAMETERS, dict(tracking.PUBLISHED), settings)
    data = file.data if (file := loaded(Screen(session))) else None
    freed = remembered(data, "freed", lambda: freed_in(data.recordings)) if isinstance(data, Data) else ()
    return candidates_of([offered(session.study)[model]], {model: settings}, freed)[0][1]
