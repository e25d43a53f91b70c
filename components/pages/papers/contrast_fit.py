"""Fitting a learner to the nine contrasts of Krakauer et al. 2006. SciPy is imported only once a fit is asked for.

The study's view holds the learner as it was when its fit was asked for, so a scene, a link and a file keep the fit.
"""

import time
from functools import partial
from typing import TYPE_CHECKING, Any

from reachlab.components.pages.papers.report import at_exhibit, fit_asked
from reachlab.components.runtime.gestures import do, gesture
from reachlab.components.runtime.jobs import Job, Jobs
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.widgets.controls import button
from reachlab.components.widgets.frames import progress
from reachlab.models.errors import InputError
from reachlab.models.paradigms import ROTATION
from reachlab.models.study.edits.learners import with_typed_hidden
from reachlab.models.study.edits.places import put
from reachlab.models.study.study import Study
from reachlab.models.trials.compiling import prepare_for_many

if TYPE_CHECKING:
    from reachlab.models.fit.contrasts import ContrastFit

FITS = Jobs(50)
"""By the learner and the seed, so that the page, Export and a talk share one fit."""

_ASKED = ("view", "papers", "fitted")


@gesture
def fit_contrasts(session: Session) -> Session:
    study = put(session.study, _ASKED, session.study.selected_model.converted(ROTATION))
    return session.with_study(at_exhibit(study, "krakauer-fit"))


@gesture
def stop_fitting_contrasts(session: Session) -> Session:
    FITS.release(session.tab, kept=())
    return session.put(_ASKED, None)


@gesture
def use_contrast_fit(session: Session) -> Session:
    if not (session.study.view.papers.fitted and (result := fitting(Screen(session)).result)):
        raise InputError("there is no fit yet")
    study = put(with_typed_hidden(result.study(), session.study), ["view", "papers"], session.study.view.papers)
    return session.opened(study).with_notice("The learner has the fitted values. Undo brings yours back.")


def fit_controls(screen: Screen) -> list[Any]:
    if screen.study.view.papers.fitted and not (job := screen.once(fitting)).done:
        return [progress(job.progress, "Fitting"), button("Cancel", do(stop_fitting_contrasts))]
    tip = "Fit its main parameters to the nine contrasts of Krakauer et al."
    return [button(f"Fit {screen.study.selected_model.title}", do(fit_contrasts), tip, name="fit-contrasts")]


def fitting(screen: Screen) -> Job:
    """The job of the fit that the study's view asks for."""
    study, tab = screen.study, screen.session.tab
    key = (study.view.papers.fitted or study.selected_model).model_dump_json(), study.seed
    FITS.release(tab, kept=[key])
    job = FITS.watch(tab, key, Job(), partial(_fit, study))
    if not job.done or job.cancelled:
        screen.again()
    return job


def finished_fit(screen: Screen) -> "ContrastFit":
    """For a file, which waits for it."""
    while not (job := fitting(screen)).done or job.cancelled:
        time.sleep(0.1)
    if job.error:
        raise InputError(job.error)
    return job.result


def _fit(study: Study, job: Job) -> "ContrastFit":
    prepare_for_many((study.view.papers.fitted or study.selected_model).learner)
    return fit_asked(study, partial(job.report, rest=True))
