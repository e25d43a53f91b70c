"""Fitting a learner to the nine contrasts of Krakauer et al. 2006. SciPy is imported only once a fit is asked for."""

from functools import partial
from typing import TYPE_CHECKING, Any

from reachlab.components import html
from reachlab.components.figures.description import Figure
from reachlab.components.figures.report import Exhibit
from reachlab.components.figures.tables import parameter_rows
from reachlab.components.runtime import jobs
from reachlab.components.runtime.gestures import do, gesture
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import attributes, button
from reachlab.components.widgets.frames import alert, plot, progress, row, table
from reachlab.models.errors import InputError
from reachlab.models.paradigms import ROTATION
from reachlab.models.study.edits.learners import with_typed_hidden
from reachlab.models.study.model import Model
from reachlab.models.trials.compiling import prepare_for_many

if TYPE_CHECKING:
    from reachlab.models.fit.contrasts import ContrastFit

_SLOT = "contrast-fit"
_ABOUT = (
    "Your learner's main parameters are fitted to the nine contrasts, and again with each left out in turn. "
    "With many free parameters, only the miss of those left out means anything."
)


@gesture
def fit_contrasts(session: Session) -> Session:
    return session.with_looking(_SLOT, session.study.selected_model.converted(ROTATION).model_dump(mode="json"))


@gesture
def stop_fitting_contrasts(session: Session) -> Session:
    jobs.cancel(session.tab, _SLOT)
    return session.with_looking(_SLOT, None)


@gesture
def use_contrast_fit(session: Session) -> Session:
    if not (result := _finished(session)):
        raise InputError("there is no fit yet")
    study = with_typed_hidden(result.study(), session.study)
    return session.opened(study).with_notice("The learner has the fitted values. Undo brings yours back.")


def contrast_section(screen: Screen) -> html.Section:
    controls: list[Any] = [button(f"Fit {screen.study.selected_model.title}", do(fit_contrasts), name="fit-contrasts")]
    found: list[Any] = []
    if asked := screen.session.looking.get(_SLOT):
        job = jobs.watch(screen, _SLOT, asked, partial(_fit, Model.model_validate(asked), screen.study.seed))
        if not job.done:
            controls = [progress(job.progress, "Fitting"), button("Cancel", do(stop_fitting_contrasts))]
        elif job.error:
            found = [alert(job.error)]
        elif job.result:
            controls.append(button("Open in workbench", do(use_contrast_fit), name="use-contrast-fit"))
            found = _shown(screen, job.result)
    top = row(html.H2("Krakauer et al.: a fit to the numbers"), html.Span(className="gap"), *controls)
    return html.Section([top, html.P(_ABOUT), *found], className="contrast-fit")


def contrast_exhibits(session: Session) -> dict[str, Exhibit]:
    result = _finished(session) if session.study.view.papers.section == "claims" else None
    return {"fit": Exhibit("Fit to the contrasts", partial(_figure, result))} if result else {}


def _finished(session: Session) -> "ContrastFit | None":
    job = jobs.find(session.tab, _SLOT)
    return job.result if job and job.request == session.looking.get(_SLOT) else None


def _fit(model: Model, seed: int, job: jobs.Job) -> "ContrastFit":
    from reachlab.models.fit import api
    from reachlab.models.fit.workers import Workers

    prepare_for_many(model.learner)
    return api.fit_contrasts(model, workers=Workers.reporting(job.report), seed=seed)


def _figure(result: "ContrastFit") -> Figure:
    from reachlab.components.pages.papers.contrast_report import contrast_report

    return contrast_report(result).figure()


def _shown(screen: Screen, result: "ContrastFit") -> list[Any]:
    heads, *rows = parameter_rows(result.fit)
    answer = html.P(html.B(result.sentence(result.model.title)), **attributes("contrast-miss"))
    return [answer, plot(screen, _figure(result), 280), table(heads, rows, "fitted")]
