"""The table of findings against learners, as it is printed and exported."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from reachlab.components.figures.description import Cell, Figure
from reachlab.components.figures.tables import table_figure
from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.numerals import joined_with_and
from reachlab.models.papers import findings
from reachlab.models.papers.findings import FINDINGS, Finding, Result
from reachlab.models.paradigms import ROTATION
from reachlab.models.study.experiment import Experiment
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study
from reachlab.models.trials.outcome import Solver

_KEY = (
    "Each cell is simulated: the learner’s number at its present values, and whether the finding then holds (✓) or "
    "fails (✗). Beneath is how often it holds in draws over the ranges of its sliders."
)


class LearnerColumn(NamedTuple):
    model: Model
    results: Sequence[Result | None] | str
    """For each finding, with None for one that is pending; or why the model cannot run."""
    verdicts: Array | None
    """Of its draws, unless they are pending."""
    runs: int | None = None
    """Of a learner that samples, the fewest so far."""

    @property
    def pending(self) -> bool:
        return not isinstance(self.results, str) and not all(self.results)


def findings_table(study: Study, columns: Sequence[LearnerColumn]) -> Figure:
    def cell(finding: Finding, index: int, column: LearnerColumn) -> Cell:
        if isinstance(column.results, str):
            return Cell("cannot run")
        if not (result := column.results[index]):
            return Cell("", "pending")
        return Cell(result.number(finding), how_often(column, index), result.holds)

    rows = [
        [Cell(finding.published.title), *(cell(finding, index, column) for column in columns)]
        for index, finding in enumerate(FINDINGS)
    ]
    heads = [Cell("finding"), *(Cell(column.model.title, column.model.whose) for column in columns)]
    judged = Study(models=tuple(model.converted(ROTATION) for model in study.models), seed=study.seed)
    key = " ".join(filter(None, [_KEY, left_pending(columns)]))
    return table_figure("Which learner explains which finding", [heads, *rows], judged, key)


def how_often(column: LearnerColumn, index: int) -> str:
    """Over the draws, for one finding."""
    if column.verdicts is None or not isinstance(result := column.results[index], Result):
        return ""
    return findings.usually(column.model, result, column.verdicts[:, index]) if len(column.verdicts) else "no draws"


def left_pending(columns: Sequence[LearnerColumn]) -> str:
    """What a file did not wait for, and how to get it."""
    slow = [column.model.title for column in columns if column.pending]
    undrawn = [column.model.title for column in columns if column.verdicts is None and not column.pending]
    whose = "the learners" if len(undrawn) > 3 and len(undrawn) + len(slow) == len(columns) else None
    parts = [f"{joined_with_and(slow)}, whose runs take long"] if slow else []
    parts += [f"the draws of {whose or joined_with_and(undrawn)}"] if undrawn else []
    return (
        f"Pending: {'; '.join(parts)}. A file made from the Findings page has whatever that has finished."
        if parts
        else ""
    )


def computed_columns(study: Study, solve: Solver) -> list[LearnerColumn]:
    """Without a page. A learner that samples takes many seconds, and is run only if it is one of the study's."""

    def column(model: Model) -> LearnerColumn:
        if model.learner.samples and not is_own(model, study):
            return LearnerColumn(model, [None] * len(FINDINGS), None)
        results, runs = (
            sampled_results(model, study.seed, solve) if model.learner.samples else (own_results(model), None)
        )
        return LearnerColumn(model, results, findings.verdicts_of(model.learner), runs)

    return list(map(column, findings.models_of(study)))


def is_own(model: Model, study: Study) -> bool:
    return any(model.label == each.label for each in study.models)


def own_results(model: Model) -> list[Result] | str:
    """Of a learner that does not sample, at the model's values; or why it cannot run."""
    return _results(model.model_dump_json())


@lru_cache(maxsize=128)
def _results(model_text: str) -> list[Result] | str:
    try:
        return findings.results_of(Model.model_validate_json(model_text))
    except InputError as error:
        return str(error)


def sampled_results(model: Model, seed: int, solve: Solver) -> tuple[list[Result | None] | str, int | None]:
    """From the runs that the workbench would show, and the fewest of them so far."""
    experiment = Experiment(models=(model,), seed=seed)
    try:
        found: list[list[Any]] = [[solve(experiment, group, model) for group in each.groups] for each in FINDINGS]
    except InputError as error:
        return str(error), None
    results = [
        findings.result_of(finding, [each["prediction"] for each in outcomes]) if all(outcomes) else None
        for finding, outcomes in zip(FINDINGS, found, strict=True)
    ]
    return results, min(each.runs if each else 0 for outcomes in found for each in outcomes)
