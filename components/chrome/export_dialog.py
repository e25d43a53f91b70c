"""The Export dialog: a preview of the very file beside the choices that shape it, and the buttons that save."""

from pathlib import Path
from typing import Any

from reachlab.components import html
from reachlab.components.chrome.export_choices import export_choices
from reachlab.components.chrome.export_source import (
    Exporting,
    Preview,
    awaited,
    describing,
    export_settings,
    offered_figures,
    previewing,
    with_settings,
)
from reachlab.components.chrome.figure_files import render
from reachlab.components.chrome.schedule_choices import groups_written, schedule_people, scheduled_study, ticked_groups
from reachlab.components.export import finishing
from reachlab.components.export.spreadsheet import schedule_content
from reachlab.components.figures.description import Figure
from reachlab.components.runtime import file_store, jobs
from reachlab.components.runtime.gestures import do, gesture, on
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import attributes, button
from reachlab.components.widgets.frames import alert, note, row
from reachlab.models.errors import InputError
from reachlab.models.outputs import in_file_name

_PATIENCE_SECONDS = 3
_PICTURES = {
    "figure.pdf": ("PDF", "For a manuscript: vectors, with the fonts embedded"),
    "figure.svg": ("SVG", "For editing: vectors, with live text"),
    "figure.png": ("PNG", "For slides and documents: 300 dpi or more"),
}
_OTHERS = {
    "figure.csv": ("Numbers", "The plotted numbers as tidy CSV"),
    "schedule.csv": ("Schedule", "CSV with a row per trial, for running the experiment"),
    "caption.txt": ("Caption", "With the parameters and citations"),
    "remake_figure.py": ("Script", "Python that remakes this figure"),
    "figure.html": ("Interactive", "One HTML file that works offline"),
}
_ENDINGS = {"figure.csv": "{}-numbers.csv", "caption.txt": "{}-caption.txt", "remake_figure.py": "{}.py"}


@gesture
def save_export(session: Session, name: str) -> Session:
    """A file that takes long is left to a job, and the dialog asks again once it is ready."""
    source = describing(Screen(session))

    def work(_: jobs.Job) -> bytes:
        if name.startswith("schedule"):
            study = scheduled_study(session, awaited(source))
            return schedule_content(
                study, Path(name).suffix, groups=ticked_groups(session, study), **schedule_people(session)
            )
        return render(finishing.ready_for_export(awaited(source), export_settings(session)), Path(name).suffix)

    job = jobs.watch(Screen(session), "export-file", (name, source.request, export_settings(session)), work)
    if not job.finished.wait(_PATIENCE_SECONDS) or job.cancelled:
        return session.with_state(Exporting, saving=name)
    jobs.cancel(session.tab, "export-file")
    if job.error:
        raise InputError(job.error)
    if recipe := source.result.recipe:  # so that a saved analysis draws this figure again
        session = with_settings(session, figure=recipe.name)
    saved = file_store.download(session.with_state(Exporting, saving=None), job.result, _called(name, source.result))
    return saved.with_notice(groups_written(session, source.result)) if name.startswith("schedule") else saved


def _called(name: str, figure: Figure) -> str:
    """What a button's file is, in the words that follow the study's name."""
    return (
        _ENDINGS[name].format(in_file_name(figure.title))
        if name in _ENDINGS
        else name.replace("figure", in_file_name(figure.title))
    )


def dialog(screen: Screen) -> list[Any]:
    if not offered_figures(screen.session):
        return [note("This page has no figure yet.")]
    source = describing(screen)
    figure, drawing = None if source.error else source.result, previewing(screen, source)
    problem = source.error or (drawing.error if source.done else None)
    side = [
        export_choices(screen.session, figure, drawing.result),
        _saving(screen, source, figure, drawable=not problem),
    ]
    busy = "Simulating" if not source.done else "Drawing" if not drawing.done else ""
    return [html.Div([_stage(drawing.result, problem, busy), html.Div(side, className="beside")], className="export")]


def _stage(preview: Preview | None, problem: str | None, busy: str) -> html.Div:
    shown: list[Any] = []
    words = ""
    if problem:
        shown = [alert(problem)]
    elif preview:
        words = f"{preview.width_mm:.5g} × {preview.height_mm:.1f} mm, text at {preview.font_pt:g} pt"
        size = {"--width": f"{preview.width_mm:.2f}mm", "--shape": f"{preview.width_mm / preview.height_mm:.4f}"}
        shown = [html.Img(src=preview.url, alt="Preview of the figure", style=size, **attributes("export-preview"))]
    foot = row(html.Span(words, **attributes("export-measures")), _working(busy) if busy else None)
    return html.Div([html.Div(shown, className="table"), foot], className="preview", **attributes(busy=bool(busy)))


def _working(label: str) -> html.Div:
    return html.Div([html.Progress(**attributes(label=label)), label], className="progress")


def _saving(screen: Screen, source: jobs.Job, figure: Figure | None, drawable: bool) -> html.Div:
    def save(name: str, label: str, tip: str, possible: Any) -> Any:
        kind: Any = "primary" if name in _PICTURES else "plain"
        return button(label, do(save_export, name=name), tip, kind=kind, disabled=not possible, name=f"save-{name}")

    possible = {
        "schedule.csv": figure and figure.study.groups,
        "remake_figure.py": figure and (figure.recipe or not figure.study.view.shows_results),
    }
    pictures = [save(name, *words, figure and drawable) for name, words in _PICTURES.items()]
    renamed = {"schedule.csv": "schedules.zip"} if schedule_people(screen.session) else {}
    others = [save(renamed.get(name, name), *words, possible.get(name, figure)) for name, words in _OTHERS.items()]
    parts = [html.Div(pictures, className="pictures"), html.Div(others, className="others"), _waiting(screen, source)]
    return html.Div(parts, className="saving")


def _waiting(screen: Screen, source: jobs.Job) -> Any:
    """A file that was too slow to arrive at once; otherwise, what every picture carries."""
    job, name = jobs.find(screen.session.tab, "export-file"), screen.session.state(Exporting).saving
    if not name:
        return html.Small("A figure carries the study that it plots, and nothing hidden. Drop it here to reopen it.")
    if job and not job.done:
        screen.again()
        return _working("Making the file")
    if job and job.error and job.request == (name, source.request, export_settings(screen.session)):
        return alert(job.error)
    # If the figure has changed meanwhile, as when another fit has arrived, this starts on the new one.
    return html.Small("Saving", key=str(id(job)), **on(now=do(save_export, name=name)))
