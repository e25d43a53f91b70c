"""Reading the participant, the group and the part of the session from the names of files or sheets."""

import re
from collections.abc import Sequence

import pandas as pd

from reachlab.models.data.columns.names import hand_rank, mentions, role_by_name, shared_start
from reachlab.models.data.formats.files import stem_of

Labels = dict[str, Sequence[str]]
"""By the name of a column, its label for each table."""

_STAGE = re.compile(
    r"(?:[\W_]*(?<![a-z])(day|session|sess?|block|blk|run|part|phase|set)|(?<=\d)[-_ ]?(b))[\W_]?(\d+)", re.IGNORECASE
)
_STAGE_COLUMNS = {"day": "day", "session": "session", "sess": "session", "ses": "session"}
_TAIL = re.compile(r"(.*?)(?:[-_ ]([^\W\d_]+\d*|\d+))?")


def origins_of(names: Sequence[str], what: str) -> pd.DataFrame:
    """A row for each name, with its owner in the column `what`, and any folder, day, block or part that it shows."""
    paths = [stem_of(name) for name in names] if what == "file" else list(names)
    columns: Labels = {}
    stages = [found for path in paths if (found := _STAGE.search(path))]
    rests = [_STAGE.sub("", path, 1).strip("_- /") for path in paths]
    # B1 and B2 may be participants, unless several people have each.
    if len(stages) == len(paths) and len({found[3] for found in stages}) > 1 and (stages[0][1] or len(set(rests)) > 1):
        columns[_STAGE_COLUMNS.get((stages[0][1] or "").lower(), "block")] = [found[3] for found in stages]
        paths = rests
    return pd.DataFrame(columns | _labels(paths, what), index=list(names))


def _labels(paths: Sequence[str], what: str) -> Labels:
    """The owner, folder and part in each path. The comments give an example of each arrangement."""
    folders, stems = ([path.rpartition("/")[side] for path in paths] for side in (0, 2))
    levels = _levels(folders)
    if levels and _are_owners(folders, levels[-1], stems):
        if len(levels) != 2:  # P1/trials
            return {what: levels[0] if len(levels) == 1 else folders, "part": _without(stems, levels[-1])}
        if _are_parts(*levels) and len(set(folders)) > len(set(levels[0])):  # P1/pre/trials
            return {what: levels[0], "part": levels[1]}
        if len(set(folders)) == len(set(levels[0])):  # P1/2024-03-01/trials
            return {what: levels[0], "part": _without(stems, levels[0])}
        return {what: levels[1], "part": _without(stems, levels[1]), "folder": levels[0]}  # young/P1/trials
    if len(set(stems)) == 1:  # one participant's days
        return {what: folders}
    heads, tails = zip(*(_TAIL.fullmatch(stem).groups("") for stem in stems), strict=True)  # type: ignore[union-attr]
    is_one = len(set(heads)) == 1 and _names_a_person(heads[0]) and all(map(str.isalpha, tails))
    if is_one or (_are_parts(heads, tails) and 1 < len(set(heads)) < len(set(stems))):  # P1_early, P1_late
        return {what: heads, "part": tails, "folder": folders}
    if what == "sheet" and (hand_rank(stem := shared_start(stems)) > 2 or "." in stem):  # hand_young, data.young
        return {what: [each[len(re.sub(r"(?<=[\W_])[^\W_]+$", "", stem)) :] or each for each in stems]}
    if len(set(folders)) == len(set(stems)) == len(set(paths)):
        return {what: stems}
    return {what: stems, "folder": folders}


def _levels(folders: Sequence[str]) -> list[Sequence[str]]:
    """The folders level by level, without the levels that all share. Those of unequal depth are one level."""
    steps = [folder.split("/") for folder in folders]
    levels = zip(*steps, strict=True) if len({*map(len, steps)}) == 1 else [folders]
    return [level for level in levels if len(set(level)) > 1]


def _are_owners(folders: Sequence[str], names: Sequence[str], stems: Sequence[str]) -> bool:
    """Whether it is the folders, with these `names`, and not the files that are named after participants."""
    own = _without(stems, names)
    are_steps = all(re.match(r"\d+[\W_]?[^\W\d_]", stem) for stem in own)  # P1/2_training
    if len(set(own)) == 1 or (are_steps and all(map(_names_a_person, names))):
        return True
    is_alone, is_shared = len(set(folders)) == len(folders), len(set(own)) < len(own)
    return _are_numbered(names) and (
        (is_alone and own != stems) or ((is_alone or is_shared) and not _are_numbered(own))
    )


def _without(stems: Sequence[str], owners: Sequence[str]) -> Sequence[str]:
    """Each file's name without its folder's name in front, if all are like P1/P1_trials."""
    rests = [stem.removeprefix(owner) for stem, owner in zip(stems, owners, strict=True)]
    begin_so = all(rest != stem and not rest[:1].isalnum() for rest, stem in zip(rests, stems, strict=True))
    return [rest.strip("_- ") for rest in rests] if begin_so else stems


def _are_parts(owners: Sequence[str], parts: Sequence[str]) -> bool:
    """Whether these are participants and parts of their experiment, as in P1_2, and not groups and their members."""
    if not all(parts) or not _are_numbered(owners):
        return False
    if not _are_numbered(parts):
        return len(set(parts)) < len(parts) and not mentions(_letters(owners[0]), "group")
    return _names_a_person(owners[0])


def _names_a_person(name: str) -> bool:
    """Whether the name is like P1 or subject_03."""
    return _are_numbered([name]) and (_letters(name) in ("s", "p") or role_by_name(_letters(name)) == "participant")


def _letters(name: str) -> str:
    return re.sub(r"[\W_\d]", "", name).lower()


def _are_numbered(names: Sequence[str]) -> bool:
    return all(re.search(r"\d", name) for name in names)
