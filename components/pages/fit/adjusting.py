"""The changes that the user makes to the data once it is read: exclusions, cut-offs, the baseline and cycles."""

from typing import Any

from reachlab.components import html
from reachlab.components.pages.fit.loading import Loaded, loaded, with_adjustments
from reachlab.components.pages.fit.looking import required
from reachlab.components.pages.fit.state import analysis_of, with_analysis
from reachlab.components.runtime.gestures import do, gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import button, checkbox, text_box
from reachlab.components.widgets.frames import field, labelled, row
from reachlab.models.data.cleaning import REFINEMENTS, USUAL_WINDOW
from reachlab.models.data.formats.openmotor import follows_authors
from reachlab.models.data.options import Reading
from reachlab.models.data.summaries.windows import ends_of
from reachlab.models.errors import explained
from reachlab.models.numerals import counted
from reachlab.models.paradigms import ROTATION
from reachlab.models.study.edits.places import changed, toggled

_TICKED = {"unseen": "no_aim", "baseline_by": "target", "outlier_window": USUAL_WINDOW, "authors_exclusions": "ignore"}
"""What a tick sets each option to."""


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


def adjustment_fields(reading: Reading, file: Loaded | None) -> list[Any]:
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
