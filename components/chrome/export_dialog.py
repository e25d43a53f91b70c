"""The Export dialog: a preview of the very file, the choices that shape it, and everything that can be saved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from dash import html

from reachlab.components.chrome.schedule_export import people_of, schedule_options
from reachlab.components.chrome.site import PAGES
from reachlab.components.export import api, finishing
from reachlab.components.export.schedules import schedule_content
from reachlab.components.figures import catalog
from reachlab.components.figures.description import Figure
from reachlab.components.figures.sequence import axis_labels, possible_panels, shown_panels
from reachlab.components.runtime import file_store, jobs
from reachlab.components.runtime.gestures import do, gesture, on, set_value
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.solver import whole
from reachlab.components.widgets.controls import attributes, button, checkbox, choice, select, text_box
from reachlab.components.widgets.frames import labelled, row
from reachlab.models.errors import InputError
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.study import Study
from reachlab.models.study.views.export import SIZES, ExportView
from reachlab.models.trials.compiling import prepare

_VIEW = ("view", "export")
_PREVIEW_PIXELS = 1500
_PATIENCE_SECONDS = 3
_SIZES = {"one-column": "One column", "two-columns": "Two columns", "slide": "Slide"}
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


@dataclass(frozen=True)
class _Preview:
    url: str
    width_mm: float
    height_mm: float
    font_pt: float


@gesture
def set_export_size(session: Session, value: str) -> Session:
    width, height = SIZES[value]
    return session.put(_VIEW, changed(session.study.view.export, width_mm=width, height_mm=height, font_pt=None))


@gesture
def set_export_number(session: Session, key: str, value: str) -> Session:
    """An empty box leaves the choice to reachlab."""
    return session.put((*_VIEW, key), value if str(value).strip() else ExportView.model_fields[key].default)


@gesture
def choose_export_figure(session: Session, value: str) -> Session:
    return session.put(_VIEW, changed(session.study.view.export, figure=value, hidden_panels=()))


@gesture
def show_exported_panel(session: Session, key: str, value: bool) -> Session:
    if session.study.view.page == "workbench":
        return _ticked(session, "export-panels", key, value, key in shown_panels(session.study))
    return session.put((*_VIEW, "hidden_panels"), _with(session.study.view.export.hidden_panels, key, not value))


@gesture
def show_exported_group(session: Session, key: str, value: bool) -> Session:
    return _ticked(session, "export-groups", key, value, key not in session.study.view.hidden_groups)


def _ticked(session: Session, which: str, key: str, value: bool, on_screen: bool) -> Session:
    """Remembers where the file is to differ from the screen."""
    ticks = {name: ticked for name, ticked in _ticks(session, which).items() if name != key}
    return session.with_looking(which, [session.work, ticks if value == on_screen else ticks | {key: value}])


def _ticks(session: Session, which: str) -> dict[str, bool]:
    work, ticks = session.looking.get(which, (None, {}))
    return ticks if work == session.work else {}


def _as_ticked(session: Session) -> Study:
    """The study with the groups and panels that are ticked here. The page behind the dialog keeps its own."""
    study = session.study
    hidden, panels = list(study.view.hidden_groups), shown_panels(study)
    for name, ticked in _ticks(session, "export-groups").items() if _has_groups(study) else ():
        hidden = _with(hidden, name, not ticked)
    for key, ticked in _ticks(session, "export-panels").items():
        panels = _with(panels, key, ticked)
    shown = panels if study.view.page == "workbench" else study.view.panels
    return changed(study, view=changed(study.view, hidden_groups=hidden, panels=shown))


def _has_groups(study: Study) -> bool:
    return catalog.name_in(study) in ("curves", "cohort") and not study.view.shows_results


def _with(keys: Sequence[str], key: str, present: bool) -> list[str]:
    return [each for each in keys if each != key] + ([key] if present else [])


@gesture
def save_export(session: Session, name: str) -> Session:
    """A file that takes long is left to a job, and the dialog asks again once it is ready."""
    source = _source(Screen(session))

    def work(_: jobs.Job) -> bytes:
        figure = finishing.finished(_awaited(source), session.study.view.export)
        if name.startswith("schedule"):
            study = _as_ticked(session) if session.study.view.page == "workbench" else figure.study
            return schedule_content(study, Path(name).suffix, **people_of(session))
        return api.render(figure, Path(name).suffix)

    job = jobs.watch(Screen(session), "export-file", (name, source.request, session.study.view.export), work)
    if not job.finished.wait(_PATIENCE_SECONDS) or job.cancelled:
        return session
    jobs.cancel(session.tab, "export-file")
    if job.error:
        raise InputError(job.error)
    return file_store.download(session, job.result, name)


def dialog(screen: Screen) -> list[Any]:
    offered = _offered(screen.session)
    if not offered:
        return [html.P("This page has no figure yet.", className="quiet")]
    study, source = _as_ticked(screen.session), _source(screen)
    figure, drawing = None if source.error else source.result, _drawing(screen, source)
    problem = source.error or (drawing.error if source.done else None)
    titles = {key: title for key, (title, _) in offered.items()}
    which = select(titles, _chosen(screen.session), do(choose_export_figure), "Figure", "export-figure")
    choices = [
        *([_section("Figure", which)] if len(offered) > 1 else []),
        _size(study.view.export, drawing.result),
        _style(study.view.export, figure),
        _panels(study, figure),
        _groups(study),
        _section("Schedule", *schedule_options(screen.session)) if figure and figure.study.groups else None,
    ]
    side = [html.Div(choices, className="choices"), _saving(screen, source, figure, drawable=not problem)]
    busy = "Simulating" if not source.done else "Drawing" if not drawing.done else ""
    return [html.Div([_stage(drawing.result, problem, busy), html.Div(side, className="beside")], className="export")]


def _offered(session: Session) -> dict[str, tuple[str, Callable[[], Figure]]]:
    """The page's figures with their titles, each under its name on the command line if it has one."""
    page, study = PAGES[session.study.view.page], session.study
    offered = {title: (title, build) for title, build in page.data_figures(session).items()}
    for name in catalog.names_on_page(study):
        entry = catalog.FIGURES[name]
        build = partial(page.own_figure, session) if page.own_figure else partial(entry.figure, study, whole)
        offered[name] = entry.full_title, build
    return offered


def _chosen(session: Session) -> str:
    keys, wanted = list(_offered(session)), session.study.view.export.figure
    return wanted if wanted and wanted in keys else keys[0]


def _source(screen: Screen) -> jobs.Job:
    """The job that describes the figure. It is the slow part, so a change of size or style leaves it alone."""
    session, key = screen.session, _chosen(screen.session)
    study = put(_as_ticked(session), _VIEW, ExportView(strip=session.study.view.export.strip))
    if study.view.page == "papers":
        study = catalog.showing(study, key)

    def work(_: jobs.Job) -> Figure:
        for model in study.models if study.view.page in ("workbench", "papers") else ():
            prepare(model.learner)
        return finishing.describe(study, lambda cut: _offered(replace(session, study=cut))[key][1]())

    # Fits arrive one by one with no change to the session, and each alters the caption.
    so_far = _offered(session)[key][1]().caption if study.view.shows_results else None
    return _watched(screen, "export-figure", (study, key, session.private, so_far), work)


def _drawing(screen: Screen, source: jobs.Job) -> jobs.Job:
    settings = screen.study.view.export

    def work(job: jobs.Job) -> _Preview:
        from reachlab.components.export import sheet

        figure = _awaited(source)
        job.report(0)
        drawn = sheet.sheet_of(finishing.finished(figure, settings), ".png")
        job.report(0.5)
        width, height = drawn.get_size_inches()
        picture = sheet.pixels_of(drawn, min(_PREVIEW_PIXELS / width, 4 * _PREVIEW_PIXELS / height))
        return _Preview(
            file_store.url_of(picture, "preview.png"), width * 25.4, height * 25.4, drawn.settings["font.size"]
        )

    return _watched(screen, "export-preview", (source.request, settings), work)


def _watched(screen: Screen, slot: str, request: Any, work: jobs.Work) -> jobs.Job:
    """The last result stands in until the next is there, so that the dialog holds still."""
    last = jobs.find(screen.session.tab, slot)
    about = (screen.session.work, screen.study.view.page, _chosen(screen.session))
    earlier = last.result if last and not last.error and last.request[0] == about else None
    job = jobs.watch(screen, slot, (about, request), work, meanwhile=earlier)
    if not job.done:
        screen.again(100)
    return job


def _awaited(source: jobs.Job) -> Figure:
    """The figure, once it has been described."""
    source.finished.wait()
    if source.error or source.cancelled:
        raise InputError(source.error or "the figure has changed; try again")
    return source.result


def _stage(preview: _Preview | None, problem: str | None, busy: str) -> html.Div:
    shown: list[Any] = []
    words = ""
    if problem:
        shown = [html.P(f"{problem[0].upper()}{problem[1:]}.", className="problem", role="alert")]
    elif preview:
        words = f"{preview.width_mm:.5g} × {preview.height_mm:.1f} mm, text at {preview.font_pt:g} pt"
        size = {"--width": f"{preview.width_mm:.2f}mm", "--shape": f"{preview.width_mm / preview.height_mm:.4f}"}
        shown = [html.Img(src=preview.url, alt="Preview of the figure", style=size, **attributes("export-preview"))]
    foot = row(html.Span(words, **attributes("export-measures")), _working(busy) if busy else None)
    return html.Div([html.Div(shown, className="table"), foot], className="preview", **attributes(busy=bool(busy)))


def _working(label: str) -> html.Div:
    return html.Div([html.Progress(**attributes(label=label)), label], className="progress")


def _section(title: str, *content: Any) -> html.Div:
    return html.Div([html.H3(title), *content], role="group", **attributes(label=title))


def _size(settings: ExportView, preview: _Preview | None) -> html.Div:
    def box(label: str, key: str, unit: str, usual: str) -> Any:
        send = do(set_export_number, key=key)
        field = text_box(getattr(settings, key), send, f"{label} in {unit}", placeholder=usual, name=f"export-{key}")
        return labelled(label, field, unit)

    size = next((name for name, each in SIZES.items() if each == (settings.width_mm, settings.height_mm)), None)
    boxes = [
        box("Width", "width_mm", "mm", ""),
        box("Text", "font_pt", "pt", f"{preview.font_pt:g}" if preview else "auto"),
        box("Height", "height_mm", "mm", "auto"),
        box("PNG", "dpi", "dpi", str(settings.png_dpi)),
    ]
    sizes = choice(_SIZES, size, do(set_export_size), "85 mm, 174 mm or 16:9", "export-size")
    return _section("Size", sizes, html.Div(boxes, className="boxes"))


def _style(settings: ExportView, figure: Figure | None) -> html.Div:
    def switch(label: str, key: str, tip: str) -> Any:
        return checkbox(label, getattr(settings, key), do(set_value, place=[*_VIEW, key]), tip, f"export-{key}")

    switches = [
        switch("Letters", "letters", "Letter the panels A, B, C…"),
        switch("Greyscale", "greyscale", "Markers and dashes tell the lines apart"),
        *([switch("Sequences", "strip", "The lanes, above the plots")] if figure and figure.strip else []),
    ]
    return _section("Style", html.Div(switches, className="checks"))


def _panels(study: Study, figure: Figure | None) -> html.Div | None:
    if study.view.page == "workbench":
        axes = axis_labels(study)
        names, shown = {key: axes[key] for key in possible_panels(study)}, shown_panels(study)
    else:
        names = _names_of(figure) if figure else {}
        shown = [key for key in names if key not in study.view.export.hidden_panels] or list(names)
    return _members("Panels", names, shown, show_exported_panel)


def _names_of(figure: Figure) -> dict[str, str]:
    """The panels by their titles or y axes if those tell them apart, and otherwise by their keys."""
    names = {panel.key: panel.title or panel.y.label for panel in figure.panels}
    return names if len(set(names.values()) - {""}) == len(names) else {key: key for key in names}


def _groups(study: Study) -> html.Div | None:
    if not _has_groups(study):
        return None
    names = {group.name: group.name for group in study.groups}
    return _members("Groups", names, [group.name for group in study.visible_groups], show_exported_group)


def _members(title: str, names: dict[str, str], shown: list[str], show: Callable[..., Session]) -> html.Div | None:
    test_id, long = f"export-{title.lower()}", " long" if any(len(name) > 11 for name in names.values()) else ""
    boxes = [checkbox(html.Span(name), key in shown, do(show, key=key), name, test_id) for key, name in names.items()]
    return _section(title, html.Div(boxes, className=f"checks{long}")) if len(names) > 1 else None


def _saving(screen: Screen, source: jobs.Job, figure: Figure | None, drawable: bool) -> html.Div:
    def save(name: str, label: str, tip: str, possible: Any) -> Any:
        kind: Any = "primary" if name in _PICTURES else "plain"
        return button(label, do(save_export, name=name), tip, kind=kind, disabled=not possible, name=f"save-{name}")

    possible = {
        "schedule.csv": figure and figure.study.groups,
        "remake_figure.py": figure and not figure.study.view.shows_results,
    }
    pictures = [save(name, *words, figure and drawable) for name, words in _PICTURES.items()]
    renamed = {"schedule.csv": "schedules.zip"} if people_of(screen.session) else {}
    others = [save(renamed.get(name, name), *words, possible.get(name, figure)) for name, words in _OTHERS.items()]
    parts = [html.Div(pictures, className="pictures"), html.Div(others, className="others"), _waiting(screen, source)]
    return html.Div(parts, className="saving")


def _waiting(screen: Screen, source: jobs.Job) -> Any:
    """A file that was too slow to arrive at once; otherwise, what every picture carries."""
    job = jobs.find(screen.session.tab, "export-file")
    if not job or job.request[1:] != (source.request, screen.study.view.export):
        return html.Small("A figure carries the study that it plots, and nothing hidden. Drop it here to reopen it.")
    name = job.request[0]
    if not job.done:
        screen.again()
        return _working(f"Making {name}")
    if job.error:
        return html.P(job.error, className="problem", role="alert")
    return html.Small(f"Saving {name}", **on(now=do(save_export, name=name)))
