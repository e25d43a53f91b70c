"""Whatever shapes the result on show, on a line beside it: what is fixed, bounded, excluded or left unmirrored."""

from collections.abc import Iterator
from typing import Any

from reachlab.components import html
from reachlab.components.pages.fit.fitting import fitting_of, known_learners, space_for, with_fitting
from reachlab.components.pages.fit.loading import ShownData, loaded, remembered, shown, view_of
from reachlab.components.pages.fit.side import adjust
from reachlab.components.pages.fit.state import analysis_of, with_analysis
from reachlab.components.runtime.gestures import Gesture, do, gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import attributes, button, icon_button
from reachlab.models.data.analysis import OBSERVER, setting_in_words
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.flips import opposed
from reachlab.models.data.formats.openmotor import follows_authors
from reachlab.models.numerals import counted

_MOST_NAMED = 4


@gesture
def unset_fit_parameter(session: Session, model: str, name: str) -> Session:
    parameters = fitting_of(session).parameters
    own = {key: setting for key, setting in parameters.get(model, {}).items() if key != name}
    return with_fitting(session, parameters={key: each for key, each in (parameters | {model: own}).items() if each})


@gesture
def accept_other_data(session: Session) -> Session:
    return with_analysis(session, data=None, reachlab=None)


def cautions(screen: Screen) -> Iterator[Any]:
    """What a reader of the result must know first: that the data is other data, or runs both ways."""
    file, found = screen.once(loaded), screen.once(shown)
    if file and file.origin and (said := " ".join(analysis_of(screen.session).differences(file.origin))):
        done = icon_button("close", "That is as meant", do(accept_other_data), name="accept-other-data")
        yield html.Div([html.Span(said), done], className="caution", role="status", **attributes("other-data"))
    if found and view_of(screen) and (pair := remembered(found.data, "opposed", lambda: _opposed(found))):
        tip = "This flips the schedules and the reaches of one side"
        turn = button("Turn all the same way", do(adjust, option="mirrored", value="flip"), tip, name="turn-all")
        said = f"{pair} were perturbed in opposite directions, and are not flipped."
        yield html.Div([html.Span(said), turn], className="caution", role="status", **attributes("unmirrored"))


def chips(screen: Screen) -> Any:
    """A chip for each, which takes it back."""
    file, found = screen.once(loaded), screen.once(shown)
    fitted = view_of(screen) not in (None, "windows") or (file and isinstance(file.data, Endpoints))
    every = [*(_settings(screen) if fitted else ()), *(_changes(found) if found and view_of(screen) else ())]
    parts = [button([words, html.I("×")], undo, "Take this back", name="shaping") for words, undo in every]
    return html.Div(parts, className="chips shaping", **attributes("shaped-by")) if parts else None


def _opposed(found: ShownData) -> str:
    if not (pair := opposed(found.data.recordings)):
        return ""
    first, second = pair
    return "Participants" if first.group == second.group else f"{first.group} and {second.group}"


def _settings(screen: Screen) -> Iterator[tuple[str, Gesture]]:
    session, file = screen.session, screen.once(loaded)
    fitting, known = fitting_of(session), known_learners(session)
    for label in [OBSERVER] if file and isinstance(file.data, Endpoints) else fitting.labels:
        if not (own := fitting.parameters.get(label)):
            continue
        usual, space = space_for(session, label, {}), space_for(session, label, own)
        for name, setting in own.items():
            if (space.bounds.get(name), space.values[name]) != (usual.bounds.get(name), usual.values[name]):
                words = setting_in_words(name, space.values[name] if setting == "fixed" else setting)
                title = known[label].title if label in known else "Observer"
                yield f"{title}: {words}", do(unset_fit_parameter, model=label, name=name)


def _changes(found: ShownData) -> Iterator[tuple[str, Gesture]]:
    reading = found.analysis.reading
    gone = [name for name in found.as_read.participants if name in reading.exclude] if reading.exclude else []
    who = ", ".join(gone) if len(gone) <= _MOST_NAMED else counted(len(gone), "participant")
    moving = f" of a moving average of {reading.outlier_window}" if reading.outlier_window else ""
    each_target = " at each target" if reading.baseline_by else ""
    if follows_authors(found.as_read):
        yield "without what the authors excluded", do(adjust, option="authors_exclusions", value=True)
    said = {
        "authors_exclusions": reading.authors_exclusions == "ignore" and "with what the authors excluded",
        "exclude": gone and f"without {who}",
        "beyond": reading.beyond and f"without reaches past {found.data.paradigm.stated(reading.beyond)}",
        "outliers": reading.outliers and f"without values past {reading.outliers:g} SD{moving}",
        "baseline": reading.baseline and "less the mean of trials {}–{}{}".format(*reading.baseline, each_target),
        "cycle": reading.cycle and f"in cycles of {reading.cycle}",
        "unseen": reading.unseen and "no aiming without a cursor",
        "sign": reading.sign == "flip" and "sign flipped",
        "mirrored": reading.mirrored not in (None, "keep") and "all turned the same way",
    }
    for option, words in said.items():
        if isinstance(words, str):
            yield words, do(adjust, option=option, value="")
