"""The Fit page's main column."""

from typing import Any

from dash import html

from reachlab.components.figures.description import Figure
from reachlab.components.figures.fit import with_data
from reachlab.components.pages.fit import gestures, preview, results
from reachlab.components.pages.fit.page import act
from reachlab.components.pages.fit.state import choices_of, loaded, upload_of, work
from reachlab.components.runtime.page import Screen
from reachlab.components.widgets.controls import attributes, button, choice, file_button, icon_button, menu, menu_item
from reachlab.components.widgets.frames import progress
from reachlab.models.data.recordings import Data

_MODES = {"data": "Your data", "contrasts": "Published contrasts", "plan": "Plan a study"}


def head(screen: Screen) -> list[Any]:
    choices, upload = choices_of(screen.session), upload_of(screen.session)
    parts = [choice(_MODES, choices.mode, act(gestures.set_fit_choice, name="mode"), "What to do", "fit-mode")]
    if choices.mode == "data" and upload:
        name = html.Span(upload.name, className="file", title=upload.name)
        parts += [name, icon_button("close", "Close this data", act(gestures.close_data), name="close-data")]
        parts.append(file_button("Open another", "quiet", "open-data"))
    parts.append(html.Span(className="gap"))
    if screen.once(work).result is not None:
        forms = {
            "csv": ("Table", "As CSV, for a spreadsheet"),
            "json": ("Everything", "As JSON, with the method and notes"),
        }
        items = [
            menu_item(label, act(gestures.save_fit, kind=kind), more, f"fit-{kind}")
            for kind, (label, more) in forms.items()
        ]
        parts.append(menu("Save", items, "save-fit"))
    if choices.mode != "plan" and results.figures_of(screen):
        tip = "Open the schedule with the fitted models"
        parts.append(button("Use in workbench", act(gestures.use_in_workbench), tip, name="use-fit"))
    return parts


def status(screen: Screen) -> list[Any]:
    """The answer in a sentence, and what is still under way."""
    choices, upload, so_far = choices_of(screen.session), upload_of(screen.session), screen.once(work)
    file = screen.once(loaded) if choices.mode == "data" else None
    parts = [html.P(preview.sentence(problem), className="problem", role="alert") for problem in so_far.problems]
    if so_far.result is not None:
        parts.insert(0, html.P(str(so_far.result), className="verdict", role="status", **attributes("verdict")))

    line = []
    if upload and file and file.table and file.data:
        label = "Back to the fit" if choices.previewing else "Columns"
        look = act(gestures.set_fit_choice, name="previewing", value=not choices.previewing)
        told = f"{file.data}: " * isinstance(file.data, Data) + preview.summary(upload, file.table)
        line = [
            button(label, look, "What each column was taken for", name="columns"),
            html.Span(told, className="quiet told", title=told),
        ]
    elif upload and choices.mode == "data" and not file:
        line = [progress(0, f"Reading {upload.name}")]
    if so_far.running:
        names, shares = zip(*so_far.running, strict=True)
        what = "Simulating" if choices.mode == "plan" else f"Fitting {', '.join(names)}"
        switch = act(gestures.set_fit_choice, name="paused", value=not choices.paused)
        if choices.paused:
            line += [html.Span("Cancelled", className="quiet"), button("Start again", switch, name="resume-fit")]
        else:
            line.append(
                html.Div(
                    [progress(min(shares), what), button("Cancel", switch, name="cancel-fit")], className="progress"
                )
            )
    return [*parts, html.Div(line, className="row")] if line else parts


def _previewing(screen: Screen) -> bool:
    choices = choices_of(screen.session)
    file = screen.once(loaded) if choices.mode == "data" else None
    return bool(file and (file.problem or choices.previewing))


def stage(screen: Screen) -> Any:
    upload = upload_of(screen.session)
    if choices_of(screen.session).mode == "data" and not upload:
        return preview.invitation()
    file = screen.once(loaded) if _previewing(screen) else None
    return (
        html.Div(preview.preview(upload, file), className="reading") if upload and file else results.main_plot(screen)
    )


def details(screen: Screen) -> Any:
    return None if _previewing(screen) else results.details(screen) or None


def overlaid(screen: Screen, figure: Figure) -> Figure:
    upload = upload_of(screen.session)
    file = screen.once(loaded) if upload and upload.overlaid else None
    return with_data(figure, file.data) if file and isinstance(file.data, Data) else figure
