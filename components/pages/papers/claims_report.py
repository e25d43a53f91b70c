"""The papers' tables: their claims, with a row for each claim and a column for each model, and Krakauer's settings."""

from collections.abc import Iterable, Mapping
from typing import Any

from reachlab.components.figures.description import Cell, Figure
from reachlab.components.figures.tables import table_figure
from reachlab.components.figures.timeline import item_label
from reachlab.models.learners import LEARNERS
from reachlab.models.numerals import significant
from reachlab.models.observer.tracking import PUBLISHED
from reachlab.models.papers.vetter_claims import CLAIMS
from reachlab.models.paradigms import ROTATION
from reachlab.models.presets import vetter
from reachlab.models.presets.krakauer import GROUPS, study_of
from reachlab.models.reach.accounts import RIVALS
from reachlab.models.study.edits.learners import in_effect
from reachlab.models.study.edits.places import changed
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study
from reachlab.models.trials.claims import (
    MATCHES,
    PATTERNS,
    TOLERANCE,
    UNSCORED,
    baselines,
    published,
    replicate,
    standing,
)
from reachlab.models.trials.outcome import Solver
from reachlab.models.verdicts import Claim

Judged = Mapping[tuple[str, str], Any]
"""The model or observer that each column judges, by its heading and subheading. None is still being computed."""

_KEY = "Each model’s number is simulated, and the claim then holds or fails."
_WAITING = Cell("…")


def patterns_table(study: Study, solve: Solver) -> Figure:
    judged = _learners(study, solve)
    key = f"{_KEY} {Model(name='gated').title}: {LEARNERS['gated'].caveat}"
    if study.selected_model.learner.samples:
        key += " Your learner samples, so a small margin may be chance. More runs will tell."
    rows = [_heads(judged), *_rows(PATTERNS, judged)]
    return table_figure("Krakauer et al.: The patterns", rows, _of_krakauer(study), key)


def numbers_table(study: Study, solve: Solver) -> Figure:
    judged = _learners(study, solve)
    misses = [Cell(f"{found.miss:.2f}°") if found else _WAITING for found in judged.values()]
    controls = [[Cell(f"Control, {row[0].text.lower()}"), *row[1:]] for row in _rows(UNSCORED, judged)]
    rows = [_heads(judged), *_rows(MATCHES, judged), [Cell("Root mean square miss"), Cell(""), *misses], *controls]
    key = (
        "Each contrast is a naive group’s early error minus an experienced group’s. It holds within "
        f"{TOLERANCE:g}° of people’s, which is twice our estimate of its standard error. The control groups had three "
        "people each, and are not scored. Misses to compare with: "
        f"{', '.join(f'{label} {miss:.2f}°' for label, miss in baselines().items())}."
    )
    return table_figure("Krakauer et al.: The numbers", rows, _of_krakauer(study), key)


def vetter_table(study: Study) -> Figure:
    rivals, mine = [RIVALS["no_transitions"], RIVALS["no_noise"]], study.observer
    judged = {
        ("observer", "published"): PUBLISHED,
        **{(rival.label, "its rival"): rival.observer(PUBLISHED) for rival in rivals},
        ("observer", "defaults" if mine == PUBLISHED else "yours"): mine,
    }
    opened = changed(vetter.paper("rotation", "translation"), observer=mine)
    return table_figure("Vetter & Wolpert: The claims", [_heads(judged), *_rows(CLAIMS, judged)], opened, _KEY)


def groups_table(study: Study) -> Figure:
    rows = [["group", "day 1", "day 2"]]
    for number, group in GROUPS.items():
        items = (item_label(item, group.paradigm) if item.kind == "block" else item.kind for item in group.sequence)
        first, _, second = " ".join(items).replace(" rest", ",").partition(" day ")
        rows.append([number, first, second])
    key = "Groups 5b and 5d used the shoulder alone, which counts here as the arm."
    return table_figure("Krakauer et al., Table 1: The groups", rows, _of_krakauer(study), key)


def parameters_table(study: Study) -> Figure:
    sets: list[Any] = [in_effect(published(name)) for name in ("fitted", "generic")]
    rows = [
        [f"{p.symbol} {p.words}", *(f"{significant(values[p.name])} {p.unit}".strip() for values in sets)]
        for p in published().learner.parameters
        if not p.advanced and p.default is not None
    ]
    key = (
        "The paper gives two sets of parameters for its Kalman learner, and neither yields all of Fig. 5: its text "
        "matches the fitted set for A and C, and the generic set for B."
    )
    rows = [["parameter", "fitted", "generic"], *rows]
    return table_figure("Krakauer et al.: The learner’s parameters", rows, _of_krakauer(study), key)


def _of_krakauer(study: Study) -> Study:
    """The paper's groups, under the study's learner."""
    return changed(study_of(*GROUPS, selected="7"), models=(study.selected_model.converted(ROTATION),), seed=study.seed)


def _learners(study: Study, solve: Solver) -> Judged:
    mine = study.selected_model.converted(ROTATION)
    yours = replicate(mine, study.seed, solve)
    sampled = f", runs: {yours.runs}" if yours and yours.runs else ""
    return {
        (published().title, "published"): standing("kalman"),
        (Model(name="gated").title, "unpublished"): standing("gated"),
        (mine.title, mine.whose + sampled): yours,
    }


def _heads(judged: Judged) -> list[Cell]:
    return [Cell("claim"), Cell("people", "from the paper"), *(Cell(*heading) for heading in judged)]


def _rows(claims: Iterable[Claim[Any]], judged: Judged) -> list[list[Cell]]:
    def cell(claim: Claim[Any], subject: Any) -> Cell:
        found = claim.judge(subject)
        return Cell(found.number, found.detail, found.holds)

    return [
        [
            Cell(claim.statement, claim.rule),
            Cell(claim.people),
            *(cell(claim, subject) if subject else _WAITING for subject in judged.values()),
        ]
        for claim in claims
    ]
