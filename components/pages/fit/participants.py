"""The grid of participants: each one's own curve and fit, their flags, and the click that excludes them."""

from typing import Any, NamedTuple

from reachlab.components import html
from reachlab.components.figures.description import Panel, Style
from reachlab.components.figures.palette import Theme
from reachlab.components.figures.thumbnails import thumbnail
from reachlab.components.figures.timeline import TRACE
from reachlab.components.pages.fit import fitting
from reachlab.components.pages.fit.figures.fit import fitted_to_participants
from reachlab.components.pages.fit.figures.participants import ParticipantFits, fit_in, participant_panels
from reachlab.components.pages.fit.fitting import fitting_of, focus_of, work
from reachlab.components.pages.fit.loading import ShownData, look_at, remembered
from reachlab.components.pages.fit.side import exclude_flagged, toggle_excluded
from reachlab.components.pages.fit.state import in_view
from reachlab.components.runtime.gestures import do, on
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import attributes, button, choice
from reachlab.components.widgets.frames import note, row, stroke
from reachlab.components.widgets.native import Drawing
from reachlab.models.data.recordings import Data
from reachlab.models.data.summaries.groups import Flag
from reachlab.models.data.summaries.windows import step_name, step_numbers
from reachlab.models.fit.comparison import Comparison
from reachlab.models.numerals import counted

_A_PAGE = 500


class _Person(NamedTuple):
    panel: Panel
    drawing: str

    @property
    def group(self) -> str:
        return self.panel.series[-1].meta["group"]


def fitted_on_show(screen: Screen) -> tuple[Comparison, str] | None:
    """The fits so far, and the label of the learner in focus, if that one is fitted."""
    result, label = screen.once(work).result, focus_of(screen)
    found = isinstance(result, Comparison) and label and any(model.label == label for model in result.models)
    return (result, label) if found and label else None


def grid(screen: Screen, shown: ShownData) -> Any:
    theme, viewed, everyone = screen.look().theme, in_view(screen.session), shown.everyone
    people = remembered(everyone, theme, lambda: _people(everyone, theme))
    flags, excluded = shown.flags, set(shown.analysis.reading.exclude)
    fitted, fits = _fits(screen, everyone, people, theme)

    among = {"all": people} | {
        key: [each for each in people if each.panel.title in names]
        for key, names in (("flagged", flags), ("excluded", excluded))
    }
    listed = among[viewed.among]
    sheet = min(viewed.sheet, max(len(listed) - 1, 0) // _A_PAGE)
    cards, group, several = [], None, people[0].group != people[-1].group
    for person in listed[sheet * _A_PAGE : (sheet + 1) * _A_PAGE]:
        name = person.panel.title
        if several and group != (group := person.group):
            cards.append(html.H3([stroke(screen, Style(person.panel.series[-1].style.hue)), group], key=f"h{group}"))
        cards.append(_card(person, fits.get(name), flags.get(name, []), name in excluded))
    empty = "No one stands out." if viewed.among == "flagged" else "No one is excluded."
    size = "few" if len(people) <= 12 else "many" if len(people) > 60 else "some"
    parts = [
        _bar(screen, {key: len(own) for key, own in among.items()}, bool(flags.keys() - excluded)),
        _legend(screen, everyone, people[0].panel, fitted),
        html.Div(cards or note(empty), className=f"people {size}", **attributes("participants")),
        _pages(len(listed), sheet),
    ]
    return html.Div(parts, className="participants", key="participants")


def _people(everyone: Data, theme: Theme) -> list[_Person]:
    panels = list(participant_panels(everyone))
    drawn: dict[Any, str] = {}
    return [_Person(panel, thumbnail(panel, panel.series, theme, drawn)) for panel in panels]


def _fits(
    screen: Screen, everyone: Data, people: list[_Person], theme: Theme
) -> tuple[ParticipantFits, dict[str, str]]:
    """The fit on show, and its drawing for each participant who has one."""
    if not (on_show := fitted_on_show(screen)):
        return ParticipantFits(), {}
    comparison, label = on_show

    def draw() -> tuple[ParticipantFits, dict[str, str]]:
        fitted, drawn = fitted_to_participants(comparison, label), dict[Any, str]()
        lines = ((each.panel, fit_in(each.panel, fitted)) for each in people)
        return fitted, {panel.title: thumbnail(panel, [line], theme, drawn) for panel, line in lines if line}

    return remembered(comparison.learner(label), theme, draw)


def _card(person: _Person, fit: str | None, flags: list[Flag], excluded: bool) -> Any:
    name = person.panel.title
    reasons = [f"{flag.kind.capitalize()}: {flag.reason}." for flag in flags]
    tip = "\n".join([name, *reasons, "Click to include again." if excluded else "Click to exclude."])
    words = ["excluded"] if excluded else [flag.kind for flag in flags]
    parts = [
        html.B(name),
        html.Small(", ".join(words)) if words else None,
        Drawing(markup=person.drawing, className="curve"),
        Drawing(markup=fit, className="curve model") if fit else None,
    ]
    extra = on(click=do(toggle_excluded, name=name)) | attributes("participant", pressed=excluded)
    return html.Button(parts, className="person flagged" if flags else "person", title=tip, key=f"p{name}", **extra)


def _bar(screen: Screen, counts: dict[str, int], can_exclude: bool) -> Any:
    among = in_view(screen.session).among
    names = {key: f"{key.capitalize()} {count:,}" for key, count in counts.items()}
    each = do(fitting.set_fit_method, name="by", value="participant")
    method = fitting_of(screen.session).method
    shared = method.method == "mean" and method.by != "participant" and counts["all"] > 1
    return row(
        choice(names, among, do(look_at, name="among"), "Whom to show", "among"),
        html.Span("Click a participant to exclude them, or to include them again.", className="quiet told"),
        button("Exclude these", do(exclude_flagged), name="exclude-flagged")
        if among == "flagged" and can_exclude
        else None,
        button("Fit each", each, "Give each participant a fit of their own", name="fit-each") if shared else None,
    )


def _legend(screen: Screen, data: Data, panel: Panel, fitted: ParticipantFits) -> Any:
    (first, last), (low, high) = step_numbers(data), panel.y.span or (0, 0)
    values = f"the {data.paradigm.measure} from {data.paradigm.stated(low)} to {data.paradigm.stated(high)}"
    axes = f"Each shows {step_name(data)}s {first:,} to {last:,}, and {values}."
    lines = [(TRACE, ", ".join(each.label for each in panel.series[:-1]))] if len(panel.series) > 1 else []
    if fit := fitted.curves and fitted.style:
        lines.append((fit if panel.series[-1].style.hue is None else Style(), f"{fitted.title}, fitted to {fitted.to}"))
    keys = [html.Span([stroke(screen, style), label], className="key") for style, label in lines]
    return row(*keys, html.Span(axes, className="quiet told axes"))


def _pages(count: int, sheet: int) -> Any:
    if count <= _A_PAGE:
        return None
    which = f"{sheet * _A_PAGE + 1:,} to {min((sheet + 1) * _A_PAGE, count):,} of {counted(count, 'participant')}"
    return row(
        button("Earlier", do(look_at, name="sheet", value=sheet - 1), disabled=not sheet),
        button("Later", do(look_at, name="sheet", value=sheet + 1), disabled=(sheet + 1) * _A_PAGE >= count),
        html.Span(which, className="quiet"),
    )
