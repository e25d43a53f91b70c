"""A summary's means and tests, unrounded: as one table, and as a JSON document."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from reachlab.models.data.summaries.estimates import Anova
from reachlab.models.data.summaries.windows import Window, step_name

if TYPE_CHECKING:
    from reachlab.models.data.summaries.summary import Interaction, Summary, TestedPair

Record = dict[str, Any]
_NUMBERS = ["n", "mean", "sd", "difference", "low", "high", "t", "df", "p", "p_holm", "effect_size"]
_OCCASIONAL = ["level", "minus_group", "f", "df_error"]


def statistics_of(summary: "Summary") -> pd.DataFrame:
    """A difference is a row's window, group or level `minus` another. In an interaction, it is `minus_group` too."""
    rows = list(_rows(summary))
    more = [name for name in _OCCASIONAL if any(name in row for row in rows)]
    return pd.DataFrame(rows, columns=["kind", "window", "group", "minus", *_NUMBERS, *more])


def _rows(summary: "Summary") -> Iterator[Record]:
    for window in summary.values:
        at = {"window": window}
        for group, mean in summary.means(window).items():
            yield at | {"kind": "mean", "group": group} | mean._asdict()
        if anova := summary.anova(window):
            yield at | {"kind": "anova"} | anova._asdict()
        for each in summary.differences(window):
            yield at | {"kind": "difference", "group": each.first, "minus": each.second} | _numbers(each)
        for group, means in summary.level_means(window).items():
            for level, mean in means.items():
                yield at | {"kind": "level mean", "group": group, "level": level} | mean._asdict()
            for each in summary.level_differences(window, group):
                which = {"kind": "level difference", "group": group, "level": each.first, "minus": each.second}
                yield at | which | _numbers(each)
        yield from (at | row for row in _interaction_rows(summary.interactions(window), "level", "level interaction"))
    for pool in summary.pools:
        for each in summary.changes(pool.name):
            yield {"kind": "change", "window": each.first, "group": pool.name, "minus": each.second} | _numbers(each)
    yield from _interaction_rows(summary.change_interactions(), "window", "change interaction")


def _interaction_rows(interactions: Sequence["Interaction"], of: str, kind: str) -> Iterator[Record]:
    for found in interactions:
        pair = {of: found.first, "minus": found.second}
        if found.anova:
            yield pair | {"kind": f"{kind} anova"} | found.anova._asdict()
        for each in found.differences:
            yield pair | {"kind": kind, "group": each.first, "minus_group": each.second} | _numbers(each)


def document_of(summary: "Summary") -> Record:
    data = summary.data
    changes = [
        {"group": pool.name} | each for pool in summary.pools for each in _pairs(summary.changes(pool.name), "windows")
    ]
    flagged = [
        {"participant": name, "flag": flag.kind, "reason": flag.reason}
        for name, flags in summary.flags.items()
        for flag in flags
    ]
    about: Record = {"participants": len(data.participants), "simulated": data.simulated}
    about |= {} if data.paradigm.is_rotation else {"paradigm": data.paradigm.document}
    return _without_nan(
        {
            "measure": summary.quantity.column,
            "split": summary.comparing.split,
            "windows": [_window(summary, window) for window in summary.windows],
            "changes": changes,
            "interactions": _interactions(summary.change_interactions(), "windows"),
            "flagged": flagged,
            "data": about | {"unit": step_name(data), "notes": [*data.notes, *summary.notes]},
        }
    )


def _window(summary: "Summary", window: Window) -> Record:
    name = window.name
    found = window.model_dump() | {
        "groups": [{"group": group} | mean._asdict() for group, mean in summary.means(name).items()],
        **_anova(summary.anova(name)),
        "differences": _pairs(summary.differences(name), "groups"),
        "participants": [
            {"participant": participant, "group": pool.name, "mean": value}
            for pool in summary.pools
            for participant, value in zip(pool.participants, summary.values[name][pool.name].tolist(), strict=True)
        ],
        "targets": [
            {"group": group, "target": target} | mean._asdict()
            for group, means in summary.by_target(name).items()
            for target, mean in means.items()
        ],
    }
    splits = [
        {
            "group": group,
            "levels": [{"level": level} | mean._asdict() for level, mean in means.items()],
            "differences": _pairs(summary.level_differences(name, group), "levels"),
        }
        for group, means in summary.level_means(name).items()
    ]
    return (
        found | {"splits": splits, "interactions": _interactions(summary.interactions(name), "levels")}
        if splits
        else found
    )


def _interactions(interactions: Sequence["Interaction"], of: str) -> list[Record]:
    return [
        {of: [each.first, each.second], "differences": _pairs(each.differences, "groups")} | _anova(each.anova)
        for each in interactions
    ]


def _pairs(contrasts: Sequence["TestedPair"], of: str) -> list[Record]:
    return [{of: [each.first, each.second], "paired": each.paired} | _numbers(each) for each in contrasts]


def _anova(anova: Anova | None) -> Record:
    return {"anova": anova._asdict()} if anova else {}


def _numbers(contrast: "TestedPair") -> Record:
    return contrast.found._asdict() | {"p_holm": contrast.p_holm}


def _without_nan(part: Any) -> Any:
    if isinstance(part, dict):
        return {key: _without_nan(value) for key, value in part.items()}
    if isinstance(part, list):
        return [_without_nan(value) for value in part]
    return None if part != part else part
