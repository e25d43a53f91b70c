"""The Fit page's settings: how the data is cleaned, what is fitted, and by what method."""

from collections.abc import Mapping
from typing import Any

from reachlab.components import html
from reachlab.components.pages.fit import fitting, windows
from reachlab.components.pages.fit.fitting import fitting_of, focus_of, known_learners, listed
from reachlab.components.pages.fit.loading import (
    LoadedFile,
    loaded,
    look_at,
    required,
    shown,
    view_of,
    with_adjustments,
)
from reachlab.components.pages.fit.state import analysis_of, in_view, with_analysis
from reachlab.components.runtime.gestures import do, gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import attributes, button, checkbox, choice, select, text_box
from reachlab.components.widgets.frames import field, labelled, row
from reachlab.components.widgets.sliders import parameter_name
from reachlab.models.data.cleaning import REFINEMENTS, USUAL_WINDOW
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.formats.openmotor import follows_authors
from reachlab.models.data.options import Reading
from reachlab.models.data.recordings import Data
from reachlab.models.data.summaries.windows import ends_of
from reachlab.models.errors import explained
from reachlab.models.fit.api import USUAL_FOLDS
from reachlab.models.fit.means import fewest_participants
from reachlab.models.fit.space import Space, can_be_free
from reachlab.models.learners import LEARNERS
from reachlab.models.numerals import counted
from reachlab.models.paradigms import ROTATION
from reachlab.models.parameters import Parameter
from reachlab.models.study.edits.places import changed, toggled
from reachlab.models.study.model import Model

_METHODS = "One mixed-effects fit of everyone, which gives a verdict, or least squares on the mean, which gives none"
_TICKED = {"unseen": "no_aim", "baseline_by": "target", "outlier_window": USUAL_WINDOW, "authors_exclusions": "ignore"}
"""What a tick sets each option to."""


def reading_card(screen: Screen) -> Any:
    """The changes to the data once it is read, and all that was assumed or changed on the way."""
    file = screen.once(loaded)
    data = file and file.settled
    if not data or (isinstance(data, Endpoints) and not data.notes):
        return None
    changes = [] if isinstance(data, Endpoints) else _adjustment_fields(analysis_of(screen.session).reading, file)
    notes = html.Ul([html.Li(note) for note in data.notes], className="notes", **attributes("notes"))
    return [html.H2("Data"), *changes, notes]


def _adjustment_fields(reading: Reading, file: LoadedFile | None) -> list[Any]:
    def box(option: str, value: Any, tip: str, unit: str) -> Any:
        return labelled("", text_box(value, do(adjust, option=option), tip, placeholder="off", name=option), unit)

    trials = "{}:{}".format(*reading.baseline) if reading.baseline else ""
    baseline = box("baseline", trials, "Subtract each participant's mean of these trials, as 33:64", "trials")
    cycle = box("cycle", reading.cycle, "Average this many trials into one step", "trials")
    paradigm = file.as_read.paradigm if file and file.as_read else ROTATION
    tip = f"Drop reaches whose {paradigm.measure} is further than this from 0"
    beyond = box("beyond", reading.beyond, tip, paradigm.unit)
    outliers = box(
        "outliers",
        reading.outliers,
        "Drop values this far from their trial's mean, or from the participant's own moving average",
        "SD",
    )
    recordings = file.as_read.recordings if file and file.as_read else ()

    def tick(option: str, label: Any, tip: str) -> Any:
        return checkbox(label, getattr(reading, option) not in (None, "follow"), do(adjust, option=option), tip, option)

    fields = [field("Baseline", baseline, html.Span("Cycles", className="title"), cycle)]
    if reading.baseline_by or (reading.baseline and any(each.target is not None for each in recordings)):
        fields.append(
            tick("baseline_by", "A baseline for each target", "This removes each one's bias in each direction")
        )
    fields.append(field("Cut-off", beyond, html.Span("Outliers", className="title"), outliers))
    if reading.outliers:
        moving = tick("outlier_window", "From one's own moving average", "Not from the mean of everyone on that trial")
        width = text_box(
            reading.outlier_window, do(adjust, option="outlier_window"), "Of how many reaches", name="outlier-reaches"
        )
        fields.append(row(moving, labelled("of", width) if reading.outlier_window else None))
    if reading.authors_exclusions or (file and file.as_read and follows_authors(file.as_read)):
        fields.append(tick("authors_exclusions", "Include what the authors excluded", "Their participants and trials"))
    if reading.unseen or any(sight.feedback == "none" for each in recordings for sight in each.schedule.sights):
        label, tip = "Trials without a cursor were probes without aiming", "Learners that aim leave the aim out there"
        fields.append(tick("unseen", label, tip))
    if reading.exclude:
        again = button("Include all", do(adjust, option="exclude", value=""), name="include-all")
        fields.append(field("Excluded", html.Span(counted(len(reading.exclude), "participant")), again))
    return fields


@gesture
def adjust(session: Session, option: str, value: Any) -> Session:
    """An empty value turns the option off. One that the data cannot take is refused."""
    file = loaded(Screen(session))
    if value in ("", False):
        value = Reading.model_fields[option].default
    elif option == "baseline":
        with explained(option):
            value = ends_of(value)
    elif value is True:
        value = _TICKED[option]
    dependent = {each: None for each, needed in REFINEMENTS.items() if needed == option and value is None}
    reading = changed(analysis_of(session).reading, **{option: value}, **dependent)
    if file and file.as_read and file.settled:  # where it is unusable already, every change is allowed
        with_adjustments(file.as_read, reading)
    return with_analysis(session, reading=reading)


@gesture
def toggle_excluded(session: Session, name: str) -> Session:
    excluded = required(session).analysis.reading.exclude
    session = adjust(session, "exclude", toggled(excluded, name))
    return session if name in excluded else session.removed(f"participant {name} from the analysis")


@gesture
def exclude_flagged(session: Session) -> Session:
    found = required(session)
    excluded = found.analysis.reading.exclude
    more = [name for name in found.flags if name not in excluded]
    return adjust(session, "exclude", (*excluded, *more)).removed(
        f"{counted(len(more), 'participant')} from the analysis"
    )


def learners_card(screen: Screen) -> Any:
    choices, file = fitting_of(screen.session), screen.once(loaded)
    if view_of(screen) == "windows" and (found := screen.once(shown)):
        return windows.card(screen, found)
    if file and isinstance(file.data, Endpoints):
        return [html.H2("Observer"), *_parameters(screen, "observer")]

    known = known_learners(screen.session)
    ticked = {label: known[label] for label in choices.labels}
    parts = [html.H2("Learners"), _boxes(screen, ticked)]
    if focus := focus_of(screen):
        titles = {name: model.title for name, model in ticked.items()}
        picker = select(titles, focus, do(look_at, name="focus"), "Learner", "focus")
        parts += [row(html.H3("Parameters of"), picker), *_parameters(screen, focus)]
    return parts


def _boxes(screen: Screen, ticked: Mapping[str, Model]) -> Any:
    toggle = fitting.toggle_fitted
    boxes = [
        checkbox(each.title, name in ticked, do(toggle, name=name), f"{name}: {each.learner.summary}", f"fit-{name}")
        for name, each in listed(screen.session, ticked).items()
    ]
    return html.Div(boxes, className="boxes")


def method_card(screen: Screen) -> Any:
    choices, file = fitting_of(screen.session), screen.once(loaded)
    data, method = file and file.data, choices.method
    if not isinstance(data, Data) or view_of(screen) == "windows":
        return None

    def box(name: str, value: int, tip: str, unit: str = "") -> Any:
        gesture = do(fitting.set_fit_method, name=name)
        return labelled("", text_box(value, gesture, tip, name=name), unit)

    seed = html.Span("Seed", className="title"), box("seed", method.seed, "The same seed gives the same fit")
    search = field("Starts", box("starts", method.starts, "How many places the search starts from"), *seed)
    ways = {"population": "everyone", "mean": "the mean"}
    way = field("Fit", choice(ways, method.method, do(fitting.set_fit_method, name="method"), _METHODS, "method"))
    if method.method == "population":
        more = html.Details([html.Summary("Search", className="quiet", **attributes("fit-more")), search])
        return [html.H2("Method"), way, more]
    scopes = {"all": "all jointly", "group": "each group"} if len(data.groups) > 1 else {"all": "all jointly"}
    scopes["participant"] = "each person"
    by = choice(
        scopes,
        method.by if method.by in scopes else "all",
        do(fitting.set_fit_method, name="by"),
        "What is fitted",
        "by",
    )
    parts = [search]
    if fewest_participants(data, method.by) > 1:
        folds = box(
            "folds",
            USUAL_FOLDS if method.folds is None else method.folds,
            "Folds of participants, each held out in turn; 0 for none",
            "folds",
        )
        refits = box("bootstrap", method.bootstrap, "Resamples of the participants, for 95% intervals; 0 for none")
        parts.append(field("Bootstrap", refits, html.Span("Held out", className="title"), folds))
        for name in (name for name in choices.labels if name in LEARNERS and LEARNERS[name].samples):
            gesture = do(look_at, name="resample_slow")
            parts.append(
                checkbox(
                    f"Resample {LEARNERS[name].title} too; each refit takes as long as its fit",
                    in_view(screen.session).resample_slow,
                    gesture,
                )
            )
    more = html.Details([html.Summary("Search and intervals", className="quiet", **attributes("fit-more")), *parts])
    return [html.H2("Method"), way, field("Of", by), more]


def _parameters(screen: Screen, model: str) -> list[Any]:
    space = fitting.space_for(screen.session, model, fitting_of(screen.session).parameters.get(model, {}))
    main = fitting.space_for(screen.session, model, {}).bounds
    usual = [_parameter(model, space, p) for p in space.declared if p.fitted or p.name in main]
    others = [_parameter(model, space, p) for p in space.declared if not (p.fitted or p.name in main)]
    return [*usual, html.Details([html.Summary("More", className="quiet"), *others], key=model)]


def _parameter(model: str, space: Space, parameter: Parameter) -> Any:
    name, words = parameter.name, parameter.words

    def setter(key: str) -> Any:
        return do(fitting.set_fit_parameter, model=model, name=name, key=key)

    controls: list[Any]
    if parameter.scale == "switch":
        return html.Div(checkbox(parameter.meaning, bool(space.values[name]), setter("value")), className="switch")
    if name in space.bounds:
        low, high = (f"{bound:.6g}" for bound in space.bounds[name])
        controls = [
            text_box(low, setter("low"), f"Lower bound of {words}", name=f"low-{name}"),
            html.Span("to", className="quiet"),
            text_box(high, setter("high"), f"Upper bound of {words}", name=f"high-{name}"),
        ]
    else:
        value = "" if space.values[name] is None else f"{space.values[name]:.6g}"
        controls = [text_box(value, setter("value"), f"Value of {words}", placeholder="off", name=f"value-{name}")]
    states = {"free": "free", "fixed": "fixed"} if can_be_free(parameter) else {"fixed": "fixed"}
    state = select(
        states, "free" if name in space.bounds else "fixed", setter("state"), f"Free or fix {words}", f"state-{name}"
    )
    tip = f"{parameter.symbol or name}: {parameter.meaning}" + (f" ({parameter.unit})" if parameter.unit else "")
    return html.Div([parameter_name(parameter), state, *controls], className="parameter setting", title=tip)
