"""The Fit page: its frame and its main column."""

from typing import Any

from reachlab.components import html
from reachlab.components.pages.fit import in_sight, opening, participants, reading, results, saving, side, windows
from reachlab.components.pages.fit.fitting import USUAL, known_learners, work
from reachlab.components.pages.fit.loading import loaded, look_at, shown, view_of
from reachlab.components.pages.fit.on_show import report_on_show
from reachlab.components.pages.fit.opening import open_analysis, open_data
from reachlab.components.pages.fit.state import analysis_of, in_view, with_export
from reachlab.components.pages.fit.to_workbench import (
    LANES_CHANGED,
    lanes_changed,
    overlaid,
    use_in_workbench,
)
from reachlab.components.runtime.gestures import do
from reachlab.components.runtime.page import TITLES, Page, Screen
from reachlab.components.widgets.controls import attributes, button, choice, file_button, icon_button, menu
from reachlab.components.widgets.frames import alert, note, progress, region, row
from reachlab.models.data.analysis import Analysis, choices_in_words
from reachlab.models.data.interpretation import lines_as_read
from reachlab.models.fit.comparison import Comparison

__all__ = ["PAGE", "loaded", "open_analysis", "open_data", "overlaid"]
"""What `chrome/site.py` uses: the page, the ways in for a dropped file, and its data for other pages."""


def head(screen: Screen) -> list[Any]:
    parts: list[Any] = []
    if upload := screen.session.upload:
        name = html.Span(upload.name, className="file", title=upload.name)
        parts += [name, icon_button("close", "Close this data", do(opening.close_data), name="close-data")]
        parts.append(file_button("Open another", "quiet", "open-data"))
    parts.append(html.Span(className="gap"))
    parts += results.methods_menu(screen)
    if (file := screen.once(loaded)) and file.data and report_on_show(screen).exhibits:
        tip = "Open the schedule with the fitted models"
        parts.append(button("Use in workbench", do(use_in_workbench), tip, name="use-fit"))
    if items := saving.menu_items(screen):  # last, so that an arriving fit does not move it
        parts.append(menu("Save", items, "save-fit"))
    return parts


def status(screen: Screen) -> list[Any]:
    """The views of the data, what is still under way, and the answer in a sentence."""
    if file := reading.on_show(screen):
        return [
            html.Div(reading.bar(screen, file), className="row"),
            opening.offer(screen),
            *in_sight.cautions(screen),
        ]
    so_far = screen.once(work)
    parts: list[Any] = []
    if line := [*_views(screen), *_under_way(screen)]:
        parts.append(html.Div(line, className="row"))
    if file := screen.once(loaded):
        parts += [opening.offer(screen), reading.invitation_to_fit(screen, file)]
        if lanes_changed(screen.study, analysis_of(screen.session).schedule, file.data):
            update = button("Update", do(opening.set_schedule), "Take the lanes as they are now", name="update-lanes")
            parts.append(html.Div([LANES_CHANGED, update], className="offer", role="status"))
    shaping = [*in_sight.cautions(screen), in_sight.chips(screen)]
    if view_of(screen) == "windows":
        return [*parts, *shaping]
    if (result := so_far.result) is not None:
        parts.append(results.answer(result))
    if isinstance(result, Comparison) and (found := screen.once(shown)):
        left_out = result.data.notes[len(found.data.notes) :]
        parts += [html.P(note, className="quiet told", title=note, **attributes("left-out")) for note in left_out]
    return [*parts, *shaping, *(alert(each) for each in so_far.problems)]


def _views(screen: Screen) -> list[Any]:
    upload, found = screen.session.upload, screen.once(shown)
    if not upload:
        return []
    if not screen.once(loaded):
        return [progress(0, f"Reading {upload.name}")]
    look = do(look_at, name="previewing", value=True)
    read = button("Reading", look, "The schedule and the columns, as they were read", name="columns")
    if not found:
        return [read]
    flagged = len(found.flags.keys() - set(found.analysis.reading.exclude))
    badge = html.Span(f"{flagged:,} flagged", className="badge") if flagged else None
    views = {
        "means": "Means and fits",
        "parameters": "Parameters",
        "participants": ["Participants", badge],
        "windows": "Windows",
    }
    tabs = choice(views, view_of(screen), do(look_at, name="view"), "How to look at the data", "view")
    return [tabs, read, html.Span(str(found.data), className="quiet told", title="\n".join(lines_as_read(found.data)))]


def _under_way(screen: Screen) -> list[Any]:
    viewed, running = in_view(screen.session), screen.once(work).running
    if not running:
        return []
    switch = do(look_at, name="paused", value=not viewed.paused)
    if viewed.paused:
        return [html.Span("Cancelled", className="quiet"), button("Resume", switch, name="resume-fit")]
    names, shares = zip(*running, strict=True)
    first = known_learners(screen.session).get(names[0])
    which = first.title if first else names[0]
    what = f"Fitting {which if len(names) == 1 else f'{len(names)} learners'}"
    return [html.Div([progress(min(shares), what), button("Cancel", switch, name="cancel-fit")], className="progress")]


def stage(screen: Screen) -> Any:
    upload = screen.session.upload
    if not upload:
        return _invitation(analysis_of(screen.session))
    if file := reading.on_show(screen):
        return reading.stage(screen, file)
    view, found = view_of(screen), screen.once(shown)
    if view == "participants" and found:
        return participants.grid(screen, found)
    if view == "parameters":
        return results.dots(screen)
    return windows.view(screen) if view == "windows" else results.main_plot(screen)


def _invitation(analysis: Analysis) -> Any:
    example = button("Try a simulated example", do(opening.open_example_data), name="example-data")
    formats = (
        "Text, a workbook, MATLAB or R; files, a folder or a zip. Long, with a row for each reach (subject, "
        "trial, hand_angle, rotation, …), or wide, with the rotation and then a column for each participant. "
        "Drop files of aim reports or probes, or a saved analysis, together with the reaches."
    )
    said = "; ".join(each for each in choices_in_words(analysis) if each not in choices_in_words(Analysis(fit=USUAL)))
    parts = [
        html.H2("Drop your reach data here"),
        html.P(f"Chosen for it so far: {said}." if said else "See which learner explains it, and how sure that is."),
        row(file_button("Choose files", "primary", "open-data"), example),
        note(formats),
        note("No other visitor sees your data, and it never enters a link."),
    ]
    return html.Div(parts, className="invitation")


def details(screen: Screen) -> Any:
    if reading.on_show(screen) or (view := view_of(screen)) in ("participants", "windows"):
        return None
    return results.tables(screen) if view == "parameters" else results.details(screen) or None


def _layout() -> Any:
    parts = [region("fit-head", "row"), region("fit-status"), region("fit-stage"), region("fit-details")]
    cards = [region(f"fit-{name}_card", "card") for name in ("reading", "learners", "method")]
    return html.Div(
        [html.Div(parts, className="canvas"), html.Aside(cards, className="side")], className="fit with-side"
    )


PAGE = Page(
    TITLES["fit"],
    _layout,
    {
        "fit-head": head,
        "fit-status": status,
        "fit-stage": stage,
        "fit-details": details,
        "fit-reading_card": side.reading_card,
        "fit-learners_card": side.learners_card,
        "fit-method_card": side.method_card,
    },
    report=report_on_show,
    export=lambda session: analysis_of(session).export,
    with_export=with_export,
)
