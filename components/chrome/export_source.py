"""Which figure the Export dialog is about, and the jobs that describe it and draw its preview."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import Field

from reachlab.components.chrome.reports import name_in
from reachlab.components.chrome.site import page_named, report_on
from reachlab.components.export import finishing
from reachlab.components.figures.curves import shown_panels
from reachlab.components.figures.description import Figure
from reachlab.components.figures.printed_curves import panel_names, with_panels
from reachlab.components.figures.report import Exhibit
from reachlab.components.runtime import file_store, jobs
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.states import PageState
from reachlab.models.errors import InputError
from reachlab.models.study.edits.places import changed, put
from reachlab.models.study.export_view import ExportView
from reachlab.models.study.study import Study
from reachlab.models.trials.compiling import prepare

_PREVIEW_PIXELS = 1500


@dataclass(frozen=True)
class Preview:
    url: str
    width_mm: float
    height_mm: float
    font_pt: float


class Exporting(PageState, name="export", belongs_to="dialog"):
    figure: str | None = None
    saving: str | None = None
    """The name of the file that is being made."""


class ExportTicks(PageState, name="export ticks", belongs_to="tab"):
    """Where the file is to differ from the screen."""

    work: str = ""
    """The piece of work for which they were made."""
    groups: dict[str, bool] = Field(default_factory=dict)
    panels: dict[str, bool] = Field(default_factory=dict)


def export_settings(session: Session) -> ExportView:
    """The size, style and panels of the page's figures."""
    return page_named(session.study.view.page).export(session)


def with_settings(session: Session, **fields: Any) -> Session:
    return page_named(session.study.view.page).with_export(session, changed(export_settings(session), **fields))


def with_tick(session: Session, which: Literal["groups", "panels"], key: str, value: bool, on_screen: bool) -> Session:
    every: dict[str, Any] = dict(_ticks(session), work=session.work)
    others = {name: ticked for name, ticked in every[which].items() if name != key}
    return session.with_state(ExportTicks, **every | {which: others if value == on_screen else others | {key: value}})


def _ticks(session: Session) -> ExportTicks:
    ticks = session.state(ExportTicks)
    return ticks if ticks.work == session.work else ExportTicks()


def as_ticked(session: Session) -> Study:
    """The study with the groups and panels that are ticked here. The page behind the dialog keeps its own."""
    study = session.study
    hidden, ticks = list(study.view.hidden_groups), _ticks(session)
    for name, ticked in ticks.groups.items() if has_groups(study) else ():
        hidden = with_key(hidden, name, not ticked)
    study = changed(study, view=changed(study.view, hidden_groups=hidden, export=export_settings(session)))
    if study.view.page != "workbench" or not ticks.panels:
        return study
    on_screen = shown_panels(study)
    return with_panels(
        study, [key for key in panel_names(study) if ticks.panels.get(key, key in on_screen)] or on_screen[:1]
    )


def has_groups(study: Study) -> bool:
    return name_in(study) in ("curves", "cohort") and not study.view.shows_results


def with_key(keys: Sequence[str], key: str, present: bool) -> list[str]:
    return [each for each in keys if each != key] + ([key] if present else [])


def offered_figures(session: Session) -> Mapping[str, Exhibit]:
    """The exhibits of the page's report."""
    return report_on(Screen(session)).exhibits


def chosen_figure(session: Session) -> str:
    """The one on screen, until another is chosen in this opening of the dialog."""
    keys, wanted = list(offered_figures(session)), session.state(Exporting).figure
    return wanted if wanted in keys else keys[0]


def describing(screen: Screen) -> jobs.Job:
    """The job that describes the figure. It is the slow part, so a change of size or style leaves it alone."""
    session, key = screen.session, chosen_figure(screen.session)
    settings, is_curves = export_settings(session), session.study.view.page == "workbench"
    keys = ["strip"]
    if settings.height_mm and is_curves:  # the room sets how many panels there are
        keys += ["width_mm", "height_mm"]
    if session.study.view.page in finishing.OWN_GROUPS:  # a study's groups take their names before it is drawn
        keys += ["group_order", "rename"]
    study = put(as_ticked(session), ("view", "export"), {key: getattr(settings, key) for key in keys})

    def work(_: jobs.Job) -> Figure:
        for model in study.models if study.view.page in ("workbench", "papers") else ():
            prepare(model.learner)
        return finishing.built_for_export(study, lambda cut: offered_figures(replace(session, study=cut))[key].draw())

    # Fits and findings arrive one by one with no change to the session, and each alters the caption.
    so_far = offered_figures(session)[key].draw().caption if study.view.shows_results or key == "findings" else None
    return _watched(screen, "export-figure", (study, key, session.work_states, so_far), work)


def previewing(screen: Screen, source: jobs.Job) -> jobs.Job:
    settings = export_settings(screen.session)

    def work(job: jobs.Job) -> Preview:
        from reachlab.components.export import sheet

        figure = awaited(source)
        job.report(0)
        drawn = sheet.sheet_of(finishing.ready_for_export(figure, settings), ".png")
        job.report(0.5)
        width, height = drawn.get_size_inches()
        picture = sheet.pixels_of(drawn, min(_PREVIEW_PIXELS / width, 4 * _PREVIEW_PIXELS / height))
        url = file_store.url_of(picture, "preview.png", job.uploads)
        return Preview(url, width * 25.4, height * 25.4, drawn.settings["font.size"])

    return _watched(screen, "export-preview", (source.request, settings), work)


def _watched(screen: Screen, slot: str, request: Any, work: jobs.Work) -> jobs.Job:
    """The last result stands in until the next is there, so that the dialog holds still."""
    last = jobs.find(screen.session.tab, slot)
    about = (screen.session.work, screen.study.view.page, chosen_figure(screen.session))
    earlier = last.result if last and not last.error and last.request[0] == about else None
    job = jobs.watch(screen, slot, (about, request), work, meanwhile=earlier)
    if not job.done:
        screen.again(100)
    return job


def awaited(source: jobs.Job) -> Figure:
    """The figure, once it has been described."""
    source.finished.wait()
    if source.error or source.cancelled:
        raise InputError(source.error or "the figure has changed; try again")
    return source.result
