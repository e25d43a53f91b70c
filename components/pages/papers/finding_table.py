"""The table of findings against learners. The selected learner follows its sliders; the rest is background work."""

from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from reachlab.components import html
from reachlab.components.figures.tables import Cell, Table
from reachlab.components.runtime import jobs
from reachlab.components.runtime.gestures import do, gesture, on
from reachlab.components.runtime.jobs import Job, Jobs
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.solver import solver_of
from reachlab.components.widgets.controls import attributes
from reachlab.components.widgets.frames import note, row
from reachlab.models.errors import InputError
from reachlab.models.fields import Array
from reachlab.models.learners.learner import Learner
from reachlab.models.numerals import shown
from reachlab.models.papers import findings
from reachlab.models.papers.findings import FINDINGS, Finding, Result
from reachlab.models.paradigms import ROTATION
from reachlab.models.study.edits.places import changed
from reachlab.models.study.experiment import MAX_MODELS, Experiment
from reachlab.models.study.looks import line_key
from reachlab.models.study.model import Model
from reachlab.models.trials.compiling import compile_soon, prepare_for_many
from reachlab.models.trials.simulation import FURTHEST

DRAWN = Jobs(200)
"""Each learner's draws. They do not depend on its present values, so all visitors share them."""

_KEY = (
    "Each cell has the learner’s number at its present values, and whether the finding then holds. The sliders above "
    f"move the shaded learner’s. A runaway passes {FURTHEST}°, where no hand could go, and so fails.",
    f"Beneath is how often it holds in {findings.DRAWS} draws over the ranges of the sliders, that of rest steps "
    "included: never, sometimes or always. The bar shows the share, and pointing gives the count.",
    f"A learner that samples has {findings.SAMPLED_DRAWS} draws of {findings.SAMPLED_RUNS} rough runs, so a small "
    "margin or a rare pass may be chance.",
    "Computed figures are our sums on the authors’ public data, and ± is the SE. The rules and margins are ours.",
)
_PRINTED_KEY = (
    "Each cell is simulated: the learner’s number at its present values, and whether the finding then holds (✓) or "
    "fails (✗). Beneath is how often it holds in draws over the ranges of its sliders."
)


class Column(NamedTuple):
    model: Model
    results: list[Result | None] | str
    """For each finding, with None for one that is still running; or why the model cannot run."""
    verdicts: Array | None
    runs: int | None = None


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


def finding_table(screen: Screen) -> list[Any]:
    columns, study = _columns(screen), screen.study
    heads = [_head(column, study.selected_model) for column in columns]
    bodies = [
        html.Tbody(
            [
                html.Tr(html.Th(_statement(finding), colSpan=len(columns), scope="rowgroup")),
                html.Tr([html.Td(_cell(finding, index, column)) for column in columns]),
            ],
            **attributes(f"finding-{finding.published.name}"),
        )
        for index, finding in enumerate(FINDINGS)
    ]
    table = html.Table([html.Thead(html.Tr(heads)), *bodies], style={"--columns": len(columns)})
    return [html.Div(table, className="findings", **attributes("findings"))]


def printed_findings(screen: Screen) -> Table:
    """The table as a slide prints it."""
    columns = _columns(screen)

    def cell(finding: Finding, index: int, column: Column) -> Cell:
        if isinstance(column.results, str) or not (result := column.results[index]):
            return Cell("cannot run")
        drawn = column.verdicts is not None and len(verdicts := column.verdicts[:, index])
        often = findings.usually(column.model, result, verdicts) if drawn else "no draws"
        return Cell(f"{'✓' if result.holds else '✗'} {result.number(finding)}", often, result.holds)

    rows = [
        [Cell(finding.published.title), *(cell(finding, index, column) for column in columns)]
        for index, finding in enumerate(FINDINGS)
    ]
    heads = [Cell(""), *(Cell(column.model.title, column.model.whose) for column in columns)]
    return Table([heads, *rows], _PRINTED_KEY)


def finding_key(screen: Screen) -> list[Any] | None:
    if screen.study.view.papers.section != "findings":
        return None
    return [row(html.H2("Reading the table")), *(note(each) for each in _KEY)]


def _columns(screen: Screen) -> list[Column]:
    models, selected = findings.models_of(screen.study), screen.study.selected_model.label
    others = [model.model_dump_json() for model in models if model.label != selected and not model.learner.samples]
    so_far = jobs.watch(screen, "findings", others, partial(_add_results, others), meanwhile={}).result or {}
    verdicts = _verdicts(screen, [model.learner for model in models])
    columns = []
    for model in models:
        text, runs = model.model_dump_json(), None
        if model.learner.samples:
            results, runs = _sampled(screen, model)
        elif model.label == selected:
            results = _results(text)
            compile_soon(model.learner)
        else:
            results = so_far.get(text, [None] * len(FINDINGS))
        columns.append(Column(model, results, verdicts.get(model.learner), runs))
    if screen.again_ms:  # the table is large, and each drawing takes time from the work that it waits for
        screen.again_ms = max(screen.again_ms, 300)
    return columns


@lru_cache(maxsize=128)
def _results(model_text: str) -> Any:
    try:
        return findings.results_of(Model.model_validate_json(model_text))
    except InputError as error:
        return str(error)


def _add_results(model_texts: list[str], job: Job) -> dict[str, Any]:
    for done, text in enumerate(model_texts):
        job.report(done / len(model_texts))
        job.result = job.result | {text: _results(text)}
    return job.result


def _sampled(screen: Screen, model: Model) -> tuple[Any, int | None]:
    """From the runs that the workbench would show, and the fewest of them so far."""
    solve, experiment = screen.once(solver_of), Experiment(models=(model,), seed=screen.study.seed)
    try:
        found: list[list[Any]] = [[solve(experiment, group, model) for group in each.groups] for each in FINDINGS]
    except InputError as error:
        return str(error), None
    results = [
        findings.result_of(finding, [each["prediction"] for each in outcomes]) if all(outcomes) else None
        for finding, outcomes in zip(FINDINGS, found, strict=True)
    ]
    return results, min(each.runs if each else 0 for outcomes in found for each in outcomes)


def _verdicts(screen: Screen, learners: list[Learner]) -> dict[Learner, Array]:
    """Those that are ready. One learner's draws are made at a time, and a learner that samples comes last."""
    DRAWN.release(screen.session.tab, kept=learners)
    found, working = {}, False
    for learner in sorted(dict.fromkeys(learners), key=lambda each: each.samples):
        held = DRAWN.held.get(learner)
        if working and not (held and held.done and not held.cancelled):
            continue
        job = DRAWN.watch(screen.session.tab, learner, Job(), partial(_draw, learner))
        if job.done and not job.cancelled:
            found[learner] = np.empty((0, len(FINDINGS))) if job.error else job.result
        else:
            working = True
            screen.again()
    return found


def _draw(learner: Learner, job: Job) -> Array:
    prepare_for_many(learner)
    parts = []
    for part in findings.drawn_verdicts(learner):
        job.report(0, rest=True)
        parts.append(part)
    return np.vstack(parts)


def _head(column: Column, selected: Model) -> html.Th:
    model = column.model
    whose = model.whose
    if column.runs is not None and column.runs < model.parameters["runs"]:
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


def _cell(finding: Finding, index: int, column: Column) -> Any:
    model = column.model
    if isinstance(column.results, str):
        return html.Span("cannot run", className="quiet", title=column.results)
    if not (result := column.results[index]):
        return html.Span("…", className="quiet waiting", title="Still running")
    word = "holds" if result.holds else "fails"
    tip = [f"{model.title} {word} at its present values."]
    if np.isnan(result.pair).any():
        tip.append(f"It runs away, past {FURTHEST}°, or its numbers are undefined.")
    else:
        tip.append(f"The means that are compared are {shown(result.pair[0], 2)}° and {shown(result.pair[1], 2)}°.")
    if column.verdicts is None:
        often = html.Small("…", className="waiting")
    elif len(verdicts := column.verdicts[:, index]):
        share = {"--share": f"{verdicts.mean():.1%}"}
        often = html.Small(findings.usually(model, result, verdicts), className="often", style=share)
        tip.append(f"The finding holds in {verdicts.sum()} of {len(verdicts)} draws of usual values.")
    else:
        often = html.Small("no draws")
    return html.Button(
        [html.Span([html.I(**attributes(label=word), role="img"), result.number(finding)]), often],
        className=word,
        title=" ".join([*tip, "Click to open the experiment."]),
        **on(click=do(open_finding, name=finding.published.name, model=model.label)),
    )
