"""The changes that the user makes to the data once it is read: exclusions, cut-offs, the baseline and cycles."""

from typing import Any

from dash import html

from reachlab.components.pages.fit.loading import Loaded, loaded, with_adjustments
from reachlab.components.pages.fit.looking import required
from reachlab.components.pages.fit.page import act
from reachlab.components.pages.fit.state import (
    analysis_of,
    with_analysis,
)
from reachlab.components.runtime.gestures import gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import button, checkbox, text_box
from reachlab.components.widgets.frames import field, labelled
from reachlab.models.data.options import Reading
from reachlab.models.data.summaries.windows import ends_of
from reachlab.models.errors import explained
from reachlab.models.numerals import counted
from reachlab.models.paradigms import ROTATION
from reachlab.models.study.edits.places import changed, toggled


@gesture
def adjust(session: Session, option: str, value: Any) -> Session:
    """An empty value turns the option off. One that the data cannot take is refused."""
    file = loaded(Screen(session))
    if value in ("", False):
        value = Reading.model_fields[option].default
    elif option == "baseline":
        with explained(option):
            value = ends_of(value)
    elif option == "unseen":
        value = "no_aim"
    reading = changed(analysis_of(session).reading, **{option: value})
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


def adjustment_fields(reading: Reading, file: Loaded | None) -> list[Any]:
    def box(option: str, value: Any, tip: str, unit: str) -> Any:
        return labelled("", text_box(value, act(adjust, option=option), tip, placeholder="off", name=option), unit)

    trials = "{}:{}".format(*reading.baseline) if reading.baseline else ""
    baseline = box("baseline", trials, "Subtract each participant's mean of these trials, as 33:64", "trials")
    cycle = box("cycle", reading.cycle, "Average this many trials into one step", "trials")
    paradigm = file.as_read.paradigm if file and file.as_read else ROTATION
    tip = f"Drop reaches whose {paradigm.measure} is further than this from 0"
    beyond = box("beyond", reading.beyond, tip, paradigm.unit)
    outliers = box("outliers", reading.outliers, "Drop values this far from their trial's mean", "SD")
    fields = [
        field("Baseline", baseline, html.Span("Cycles", className="title"), cycle),
        field("Cut-off", beyond, html.Span("Outliers", className="title"), outliers),
    ]
    recordings = file.as_read.recordings if file and file.as_read else ()
    if reading.unseen or any(sight.feedback == "none" for each in recordings for sight in each.schedule.sights):
        label, tip = "Trials without a cursor were probes without aiming", "Learners that aim leave the aim out there"
        fields.append(checkbox(label, bool(reading.unseen), act(adjust, option="unseen"), tip, "unseen"))
    if reading.exclude:
        again = button("Include all", act(adjust, option="exclude", value=""), name="include-all")
        fields.append(field("Excluded", html.Span(counted(len(reading.exclude), "participant")), again))
    return fields
