"""Reading data and fitting, as Python calls. The command line goes through these too."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from reachlab.models.data.questions import Question, Reading
from reachlab.models.data.reading import data_in
from reachlab.models.data.recordings import Data
from reachlab.models.data.tables import Table, content_of, table_of
from reachlab.models.errors import InputError, explained
from reachlab.models.fitting.comparison import Comparison
from reachlab.models.fitting.contrasts import ContrastFit, contrast_fit
from reachlab.models.fitting.endpoints import Endpoints, ObserverFit, endpoints_in, holds_endpoints, observer_fit
from reachlab.models.fitting.fits import Candidate, Method, candidates_of, compare
from reachlab.models.fitting.space import Settings
from reachlab.models.fitting.workers import Workers
from reachlab.models.observer.tracking import PARAMETERS
from reachlab.models.parameters import Parameter
from reachlab.models.presets.loading import load
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import Model
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study

Models = str | Model | Sequence[str | Model]


def read_data(
    source: str | Path | pd.DataFrame, schedule: Study | Group | str | Path | None = None, **options: Any
) -> Data | Endpoints:
    """The reaches in a CSV, TSV, xlsx or .mat file, or in a DataFrame.

    `schedule` takes the place of the file's own. The options are those of `Reading`, such as baseline=(33, 64),
    outliers=3 or clamp_code=360.
    """
    reading = changed(Reading(), **options)
    study = load(schedule) if isinstance(schedule, str | Path) else schedule
    study = Study(groups=(study,)) if isinstance(study, Group) else study
    if not isinstance(source, str | Path | pd.DataFrame):
        raise InputError(f"give a file's path or a DataFrame, not a {type(source).__name__}")
    is_frame = isinstance(source, pd.DataFrame)
    content = source.to_csv(sep="\t", index=False, na_rep="NA").encode() if is_frame else content_of(source)  # type: ignore[union-attr]
    try:
        return read_table(table_of(content, reading.sheet), reading, study)
    except Question as question:
        raise InputError(question.worded(question.keyword)) from None
    except InputError as error:
        cause = re.sub(r"--column (.+)=(\w+)$", r'columns={"\1": "\2"}', error.cause)
        raise InputError(cause.replace("--schedule STUDY", "schedule="), error.place) from None


def read_table(table: Table, reading: Reading, study: Study | None) -> Data | Endpoints:
    return (endpoints_in if holds_endpoints(table, reading) else data_in)(table, reading, study)


def fit(
    data: Data | Endpoints | str | Path | pd.DataFrame,
    models: Models | None = None,
    parameters: Settings | None = None,
    *,
    only: Sequence[str] | None = None,
    workers: Workers | str | None = None,
    **method: Any,
) -> Comparison | ObserverFit:
    """Fit each model to the data: by default `two_rate`, or the observer where the data is end points.

    `parameters` holds, by name or as "model.name", a value to fix, (low, high), "free" or "fixed"; `only` frees
    just those named. `workers` may be a Dask scheduler's address. The other keywords are those of `Method`:
    by, starts, bootstrap, folds and seed.
    """
    how = changed(Method(), **method)
    data = data if isinstance(data, Data | Endpoints) else read_data(data)
    named = listed(models or ("two_rate" if isinstance(data, Data) else "observer"))
    if isinstance(data, Endpoints) != (named == ["observer"]):
        raise InputError("the observer is fitted to end points (reach, endpoint_cm), and learners to hand angles")
    if isinstance(data, Data):
        return compare(data, _candidates(named, parameters, only), how, workers_of(workers))
    if how.by != "all" or how.bootstrap or how.folds:
        raise InputError("the observer is fitted to the mean end points only, with no bootstrap or folds")
    return observer_fit(data, Study(), _settings({"observer": PARAMETERS}, parameters, only)["observer"], how)


def fit_contrasts(
    model: str | Model = "gated",
    parameters: Settings | None = None,
    *,
    only: Sequence[str] | None = None,
    workers: Workers | str | None = None,
    starts: int = 10,
    seed: int = 0,
) -> ContrastFit:
    """Fit a learner to the nine contrasts of Krakauer et al. 2006, and again with each left out in turn."""
    (candidate,) = _candidates([model], parameters, only)
    return contrast_fit(candidate, changed(Method(), starts=starts, seed=seed), workers_of(workers))


def listed(models: Models) -> list[str | Model]:
    return [models] if isinstance(models, str | Model) else list(models)


def model_of(model: str | Model) -> Model:
    with explained("model"):
        return model if isinstance(model, Model) else Model(name=model)


def workers_of(workers: Workers | str | None) -> Workers:
    return workers if isinstance(workers, Workers) else Workers(scheduler=workers)


def _candidates(named: list[str | Model], parameters: Settings | None, only: Sequence[str] | None) -> list[Candidate]:
    models = [model_of(each) for each in named]
    return candidates_of(models, _settings({m.label: m.learner.parameters for m in models}, parameters, only))


def _settings(
    declared: Mapping[str, tuple[Parameter, ...]], parameters: Settings | None, only: Sequence[str] | None
) -> dict[str, dict[str, Any]]:
    """Each model's share of the settings. A bare name goes to every model that has it."""
    found: dict[str, dict[str, Any]] = {
        label: {p.name: "fixed" for p in own if only is not None and p.fitted} for label, own in declared.items()
    }
    freed = dict.fromkeys([only] if isinstance(only, str) else only or (), "free")
    for key, setting in {**freed, **(parameters or {})}.items():
        owner, _, name = key.rpartition(".")
        having = [label for label, own in declared.items() if owner in ("", label) and name in (p.name for p in own)]
        if not having:
            names = dict.fromkeys(p.name for own in declared.values() for p in own)
            raise InputError(f"unknown parameter; those of {' and '.join(declared)} are {', '.join(names)}", [key])
        for label in having:
            found[label][name] = setting
    return found
