"""reachlab: build a motor-learning experiment, and see what each model predicts."""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so that a simulation waits for neither matplotlib nor SciPy.
_HOMES = {
    "InputError": "models.errors",
    "RunawayWarning": "models.errors",
    "MissingInputWarning": "models.errors",
    "OtherDataWarning": "models.data.analysis",
    "Block": "models.study.sequence",
    "Day": "models.study.sequence",
    "Flash": "models.observer.reaches",
    "Group": "models.study.sequence",
    "Repeat": "models.study.sequence",
    "Rest": "models.study.sequence",
    "Table": "models.study.sequence",
    "Model": "models.study.model",
    "Learner": "models.learners.learner",
    "Parameter": "models.parameters",
    "Signal": "models.learners.learner",
    "register": "models.learners",
    "Study": "models.study.study",
    "load": "models.presets.loading",
    "save": "models.study.files",
    "simulate": "models.trials.simulation",
    "replay": "models.trials.simulation",
    "run": "models.trials.run",
    "reach": "models.reach.table",
    "sweep": "models.explore.api",
    "sweeping": "models.explore.api",
    "cohort": "models.explore.api",
    "schedule": "models.trials.running_order",
    "read_schedule": "models.data.schedules.reading",
    "figure": "plotting",
    "talk": "components.chrome.talk.api",
    "task": "components.export.task_file",
    "data": "models.data.api",
    "read_data": "models.data.api",
    "summary": "models.data.summaries.summary",
    "fit": "models.fit.api",
    "fit_contrasts": "models.fit.api",
    "findings": "models.papers.findings",
    "plan": "models.plan.api",
    "design": "models.plan.design.api",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'reachlab' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"reachlab.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
