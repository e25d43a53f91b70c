"""The table of findings against learners. The selected learner follows its sliders; the rest is background work."""

from functools import partial
from typing import Any

import numpy as np

from reachlab.components import html
from reachlab.components.figures.description import Figure
from reachlab.components.pages.papers.findings_report import (
    LearnerColumn,
    findings_table,
    how_often,
    is_own,
    left_pending,
    own_results,
    sampled_results,
)
from reachlab.components.runtime import jobs
from reachlab.components.runtime.gestures import do, gesture, on
from reachlab.components.runtime.jobs import Job, Jobs
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.solver import finished, solver_of, whole
from reachlab.components.widgets.controls import attributes
from reachlab.components.widgets.frames import note, row
from reachlab.models.errors import InputError
from reachlab.models.learners.learner import Learner
from reachlab.models.numerals import joined_with_and, shown
from reachlab.models.papers import findings
from reachlab.models.papers.findings import FINDINGS, Finding
from reachlab.models.paradigms import ROTATION
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import MAX_MODELS
from reachlab.models.study.looks import line_key
from reachlab.models.study.model import Model
from reachlab.models.trials.compiling import compile_soon, prepare_for_many
from reachlab.models.trials.engine import engine_of
from reachlab.models.trials.outcome import Solver
from reachlab.models.trials.simulation import FURTHEST

DRAWING = Jobs(200)
"""The jobs of the learners' draws, which all visitors share."""

_KEY = (
    "Each cell has the learner’s number at its present values, and whether the finding then holds. The sliders above "
    f"move the shaded learner’s. A runaway passes {FURTHEST}°, where no hand could go, and so fails.",
    f"Beneath is how often it holds in {findings.DRAWS} draws over the ranges of the sliders, that of rest steps "
    "included: never, sometimes or always. The bar shows the share, and pointing gives the count.",
    f"A learner that samples has {findings.SAMPLED_DRAWS} draws of {findings.SAMPLED_RUNS} rough runs, so a small "
    "margin or a rare pass may be chance.",
    "Computed figures are our sums on the authors’ public data, and ± is the SE. The rules and margins are ours.",
)
_WAITING = html.Span("…", className="quiet waiting", title="Still running")


@gesture
def open_finding(session: Session, name: str, model: str) -> Session:
    """The learners that the user has typed or adjusted come along, hidden, so that the table keeps their columns."""
    study, published = session.study, next(each.published for each in FINDINGS if each.published.name == name)
    chosen = next((each for each in findings.models_of(study) if each.label == model), None)
    if not chosen:
        raise InputError("that learner has just been removed")
    others = (each for each in study.models if each.label != model)
    own = [each.converted(ROTATION) for each in others if each.whose == "yours" or each.label != each.name]
    opened = published.study(chosen, *own[: MAX_MODELS - 1])
    view = changed(opened.view, papers=study.view.papers, hidden_lines=[line_key(m.label) for m in opened.models[1:]])
    session = session.opened(changed(opened, view=view, seed=study.seed), published.title)
    return session.with_notice("Opened the finding’s experiment. Undo brings your study back.")


def findings_view(screen: Screen) -> list[Any]:
    study = screen.study
    if screen.recorded:
        columns = _columns_for_a_file(screen, screen.once(solver_of))
        awaited = left_pending(columns)
    else:
        columns = _columns(screen)
        awaited = _under_way(columns)
    heads = [_head(column, study.selected_model) for column in columns]
    bodies = [
        html.Tbody(
            [
                html.Tr(html.Th(_statement(finding), colSpan=len(columns), scope="rowgroup")),
                html.Tr([html.Td(_cell(finding, index, column, screen.recorded)) for column in columns]),
            ],
            **attributes(f"finding-{finding.published.name}"),
        )
        for index, finding in enumerate(FINDINGS)
    ]
    table = html.Table([html.Thead(html.Tr(heads)), *bodies], style={"--columns": len(columns)})
    status = html.P(awaited, className="quiet awaited", role="status", **attributes("findings-awaited"))
    return [html.Div(table, className="findings", **attributes("findings")), status]


def findings_for_a_file(screen: Screen) -> Figure:
    return findings_table(screen.study, _columns_for_a_file(screen, whole))


def finding_key(screen: Screen) -> list[Any] | None:
    if screen.study.view.papers.section != "findings":
        return None
    return [row(html.H2("Reading the table")), *(note(each) for each in _KEY)]


def _columns(screen: Screen) -> list[LearnerColumn]:
    """The quick learners' numbers come first, since all other work would hold them up. Then come runs and draws."""
    models, selected = findings.models_of(screen.study), screen.study.selected_model.label
    others = [model for model in models if model.label != selected and not model.learner.samples]
    job = jobs.watch(screen, "findings", others, partial(_add_results, others), meanwhile={})
    columns = []
    for model in models:
        results, runs = (job.result or {}).get(model.label, [None] * len(FINDINGS)), None
        if model.learner.samples and job.done:
            results, runs = sampled_results(model, screen.study.seed, screen.once(solver_of))
        elif model.label == selected and not model.learner.samples:
            results = own_results(model)
            compile_soon(model.learner)
        columns.append(LearnerColumn(model, results, findings.DRAWN.get(model.learner), runs))
    if job.done:
        _start_draws(screen, columns)
    if screen.again_ms:  # the table is large, and each drawing takes time from the work that it waits for
        screen.again_ms = max(screen.again_ms, 300 if job.done else 100)
    return columns


def _add_results(models: list[Model], job: Job) -> dict[str, Any]:
    for done, model in enumerate(models):
        job.report(done / len(models))
        job.result = job.result | {model.label: own_results(model)}
    return job.result


def _start_draws(screen: Screen, columns: list[LearnerColumn]) -> None:
    """Those that are missing: the quick learners' in one job, and a sampling learner's after its runs."""
    quick = tuple(dict.fromkeys(each.model.learner for each in columns if not each.model.learner.samples))
    slow = tuple(each.model.learner for each in columns if each.model.learner.samples and not _running(each))
    missing = {learner for learner in (*quick, *slow) if learner not in findings.DRAWN}
    wanted = [learners for learners in (quick, slow) if missing.intersection(learners)]
    DRAWING.release(screen.session.tab, kept=wanted)
    for learners in wanted:
        if error := DRAWING.watch(screen.session.tab, learners, Job(), partial(_draw, learners)).error:
            raise InputError(error)
    if any(column.verdicts is None for column in columns):
        screen.again()


def _draw(learners: tuple[Learner, ...], job: Job) -> None:
    for learner in learners:
        prepare_for_many(learner)
        findings.verdicts_of(learner, partial(job.report, rest=True))


def _running(column: LearnerColumn) -> bool:
    return column.pending or (column.runs is not None and column.runs < column.model.parameters["runs"])


def _under_way(columns: list[LearnerColumn]) -> str:
    def runs(column: LearnerColumn) -> str:
        return f"the runs of {column.model.title} ({column.runs or 0} of {column.model.parameters['runs']})"

    running = [column for column in columns if _running(column)]
    if quick := [column.model.title for column in running if not column.model.learner.samples]:
        return f"Waiting for {joined_with_and(quick)}."
    undrawn = [column.model.title for column in columns if column.verdicts is None]
    draws = [f"the draws of {joined_with_and(undrawn) if len(undrawn) < 3 else f'{len(undrawn)} learners'}"]
    awaited = [*map(runs, running), *(draws if undrawn else [])]
    chance = " Until all its runs are in, its ticks may change." if running else ""
    return f"Waiting for {', and for '.join(awaited)}.{chance}" if awaited else ""


def _columns_for_a_file(screen: Screen, solve: Solver) -> list[LearnerColumn]:
    """All that is finished, and all that takes a moment: neither runs nor compiling.

    Only the study's own learner is waited for if it samples, and `solve` then gives its runs.
    """

    def column(model: Model) -> LearnerColumn:
        learner, study = model.learner, screen.study
        if learner.samples:
            results, runs = sampled_results(model, study.seed, solve if is_own(model, study) else finished)
            return LearnerColumn(model, results, findings.DRAWN.get(learner), runs)
        verdicts = findings.verdicts_of(learner) if engine_of(learner).plain.load() else findings.DRAWN.get(learner)
        return LearnerColumn(model, own_results(model), verdicts)

    return list(map(column, findings.models_of(screen.study)))


def _head(column: LearnerColumn, selected: Model) -> html.Th:
    model = column.model
    whose = model.whose
    if column.runs is not None and _running(column) and any(column.results):
        whose = f"{column.runs} of {model.parameters['runs']} runs"
    return html.Th(
        [html.B(model.title), html.Small(whose)],
        title=f"{model.title}. {model.learner.summary}",
        className="selected" if model.label == selected.label else None,
        scope="col",
    )


def _statement(finding: Finding) -> html.Div:
    published = finding.published
    about = f"People: {published.people} ({published.origin}). Holds if {finding.rule}."
    return html.Div([html.B(published.title), html.Span(published.source), html.Small(about)])


def _cell(finding: Finding, index: int, column: LearnerColumn, recorded: bool) -> Any:
    model = column.model
    if isinstance(column.results, str):
        return html.Span("cannot run", className="quiet", title=column.results)
    if not (result := column.results[index]):
        return html.Span("pending", className="quiet") if recorded else _WAITING
    word = "holds" if result.holds else "fails"
    tip = [f"{model.title} {word} at its present values."]
    if np.isnan(result.pair).any():
        tip.append(f"It runs away, past {FURTHEST}°, or its numbers are undefined.")
    else:
        tip.append(f"The means that are compared are {shown(result.pair[0], 2)}° and {shown(result.pair[1], 2)}°.")
    if column.verdicts is None:
        often = None if recorded else html.Small("…", className="waiting")
    elif len(verdicts := column.verdicts[:, index]):
        share = {"--share": f"{verdicts.mean():.1%}"}
        often = html.Small(how_often(column, index), className="often", style=share)
        tip.append(f"The finding holds in {verdicts.sum()} of {len(verdicts)} draws of usual values.")
    else:
        often = html.Small("no draws")
    return html.Button(
        [html.Span([html.I(**attributes(label=word), role="img"), result.number(finding)]), often],
        className=word,
        title=" ".join([*tip, "Click to open the experiment."]),
        **on(click=do(open_finding, name=finding.published.name, model=model.label)),
    )
