"""An analysis: all that was chosen on the way from files to numbers and figures, and never a reach.

The Fit page keeps one as its state. The commands and Python start from one, and lay their own options over it.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BeforeValidator, Field, model_validator

from reachlab.models.data.formats.files import File, called_together
from reachlab.models.data.options import Reading
from reachlab.models.data.summaries.windows import MAX_WINDOWS, Comparing, Window
from reachlab.models.errors import InputError, explained, quoted
from reachlab.models.fields import Frozen, Seed, between, number, one_of
from reachlab.models.learners import LEARNERS
from reachlab.models.outputs import PLAIN, Destination, json_text
from reachlab.models.study.edits.places import changed
from reachlab.models.study.embedding import MAX_BYTES
from reachlab.models.study.export_view import ExportView
from reachlab.models.study.model import Model
from reachlab.models.study.study import Study

FORMAT = 1
OBSERVER = "observer"
"""What end points are fitted with, in place of a learner."""


class OtherDataWarning(UserWarning):
    """An analysis is run on other data than it was made with, or by another version of reachlab."""


def _learner(given: Any) -> str | Model:
    if isinstance(given, str):
        return given
    with explained():
        return Model.model_validate(given)


def _setting(given: Any) -> Any:
    """Numbers that were typed are kept as numbers."""
    if isinstance(given, list | tuple):
        if len(given) != 2:
            raise InputError(f"{quoted(given)} is not a lower bound and then a higher")
        return [number(each, -1e300, 1e300) for each in given]
    if given is None or isinstance(given, bool) or given in ("free", "fixed"):
        return given
    return number(given, -1e300, 1e300)


class Method(Frozen):
    method: Literal["population", "mean"] = "population"
    """One mixed-effects fit of everyone, or least squares on the mean. `bootstrap` and `folds` belong to the second."""
    by: Literal["all", "group", "participant"] = "all"
    starts: Annotated[int, between(1, 1000, whole=True)] = 10
    bootstrap: Annotated[int, between(0, 100_000, whole=True)] = 0
    folds: Annotated[int, between(0, 1000, whole=True)] | None = None
    """The folds of cross-validation over participants. None is 5 where models are compared, and otherwise 0."""
    seed: Seed = 0

    @model_validator(mode="after")
    def _resamples_only_means(self) -> Self:
        if self.method == "population" and (self.bootstrap or self.folds is not None):
            cause = "bootstrap and folds belong to the fit of the mean, since a population fit has intervals of its own"
            raise InputError(f"{cause}; leave them out, or choose the method mean")
        return self

    def with_options(self, **given: Any) -> Self:
        """With these in place of its own, where None is not given. A bootstrap or folds choose the mean."""
        given = {name: value for name, value in given.items() if value is not None}
        with explained():
            asked = self.model_validate(given | {"method": "mean"})
            implied: dict[str, Any] = {"method": "mean"} if asked.bootstrap or asked.folds is not None else {}
            if given.get("method") == "population":
                implied = {"bootstrap": 0, "folds": None}
            return self.model_validate(vars(self) | implied | given)


class Fitting(Frozen):
    """What is fitted, and how."""

    models: tuple[Annotated[str | Model, BeforeValidator(_learner)], ...] = ()
    """Each is the name of a learner at its defaults, or a whole model, such as one with typed equations."""
    parameters: dict[str, dict[str, Annotated[Any, BeforeValidator(_setting)]]] = {}  # noqa: RUF012
    """By a model's label and a parameter's name: a value to hold it at, [low, high], "free" or "fixed"."""
    method: Method = Method()

    @property
    def labels(self) -> list[str]:
        return [each if isinstance(each, str) else each.label for each in self.models]


class Origin(Frozen):
    """Which data an analysis was made with."""

    files: tuple[str, ...] = ()
    """The names of the files and folders, as a reminder. They are not compared."""
    sha256: str
    """Of the files' contents, whatever their names and order."""

    @classmethod
    def of(cls, files: Iterable[File], names: Iterable[str]) -> Self:
        each = sorted(hashlib.sha256(file.content).hexdigest() for file in files)
        whole = each[0] if len(each) == 1 else hashlib.sha256("".join(each).encode()).hexdigest()
        return cls(files=tuple(names), sha256=whole)

    def __str__(self) -> str:
        return called_together(self.files or ["a table"])


class Analysis(Frozen):
    analysis: Literal[1] = 1
    """The format, by whose key a file is known for an analysis."""
    reachlab: str | None = None
    """The version that saved it."""
    data: Origin | None = None
    reading: Reading = Reading()
    """The answers about the file, the cleaning and the exclusions."""
    schedule: Study | None = None
    """Lanes, or single reaches, that take the place of the file's own schedule."""
    windows: Annotated[tuple[Window, ...], Field(max_length=MAX_WINDOWS)] | None = None
    """In the file's trial numbers, also where trials are averaged in cycles. None stands for the usual ones."""
    compare: Comparing = Comparing()
    """What the windows measure, and by what they are split."""
    fit: Fitting | None = None
    """None until a fit was made, or something was chosen for one."""
    export: ExportView = ExportView()
    """Which figure, and its size, style and panels."""

    def choices(self) -> dict[str, Any]:
        """As plain JSON values, without whatever is as usual."""
        said = self.model_dump(mode="json", exclude_defaults=True, exclude={"schedule"})
        if self.fit and self.fit.models:  # every value of a model is spelled out, so that none can drift
            said["fit"]["models"] = self.fit.model_dump(mode="json")["models"]
        if self.schedule:
            said["schedule"] = self.schedule.model_dump(mode="json", exclude={"view", "scenes", "name"})
        return said

    def document(self) -> dict[str, Any]:
        """What its file holds."""
        return {"analysis": FORMAT, "reachlab": version("reachlab")} | changed(self, reachlab=None).choices()

    def with_options(self, schedule: Study | None, **options: Any) -> Self:
        """With these options of a Reading in place of its own. The roles of columns are replaced one by one."""
        given = changed(Reading(), **options)
        reading = self.reading.answered({key: getattr(given, key) for key in options})
        return changed(self, reading=reading, schedule=schedule or self.schedule)

    def differences(self, data: Origin) -> Iterator[str]:
        """Sentences on why its numbers may not be those that it first gave."""
        if self.data and self.data.sha256 != data.sha256:
            since = ", whose content has changed since" if self.data.files == data.files else ""
            yield f"The data differs from that with which the analysis was made: {self.data}{since}."
        if self.reachlab and self.reachlab != (now := version("reachlab")):
            yield f"The analysis was made with reachlab {self.reachlab}, and this is {now}."


GivenAnalysis: TypeAlias = Analysis | Mapping[str, Any] | str | Path | None


def analysis_from(given: GivenAnalysis) -> Analysis:
    """The analysis in a file or in a dict. With nothing given, nothing has been chosen."""
    if given is None or isinstance(given, Analysis):
        return given or Analysis()
    if isinstance(given, Mapping):
        return _checked(dict(given))
    if not isinstance(given, str | Path):
        raise InputError(f"give a file's path or a dict, not a {type(given).__name__}", ["analysis"])
    try:
        with Path(given).expanduser().open("rb") as file:
            return analysis_in(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise InputError(f"{given} cannot be read: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{given}: {error}") from None


def analysis_in(content: bytes) -> Analysis:
    """The analysis in a file's content."""
    if len(content) > MAX_BYTES:
        raise InputError(f"the file is larger than {MAX_BYTES // 10**6} MB, the limit for an analysis")
    try:
        document = json.loads(content)
    except json.JSONDecodeError as error:
        raise InputError(f"not an analysis: its JSON breaks at line {error.lineno}, column {error.colno}") from None
    except (RecursionError, ValueError):
        raise InputError("not an analysis: it is not JSON in UTF-8, or nests too deeply") from None
    return _checked(document)


def _checked(document: Any) -> Analysis:
    if not isinstance(document, dict) or "analysis" not in document:
        what = "a study, not" if isinstance(document, dict) and "format" in document else "not"
        raise InputError(f'this is {what} an analysis, which is a JSON object that holds "analysis": {FORMAT}')
    if type(written := document["analysis"]) is int and written > FORMAT:
        raise InputError(f"{written} is newer than this reachlab reads ({FORMAT}); upgrade reachlab", ["analysis"])
    with explained():
        found = Analysis.model_validate(document)
    for index, model in enumerate(found.fit.models if found.fit else ()):
        with explained("fit", "models", index):
            if isinstance(model, str):
                one_of(model, [*LEARNERS, OBSERVER])
    return found


class AnalysisFile:
    """Where an analysis is to be saved, if anywhere. It is checked before the work, and written after it."""

    def __init__(self, path: str | Path | None, inputs: Iterable[str | Path] = ()) -> None:
        self.destination = None if path is None else Destination.checked(path, (".json", *PLAIN), inputs)

    def write(self, analysis: Analysis | None) -> None:
        if self.destination:
            self.destination.write(json_text((analysis or Analysis()).document()))


def answers_in_words(reading: Reading, but: Iterable[str] = ()) -> dict[str, str]:
    """By option, such as "clamp code: 360". The roles of columns are not among them."""

    def shown(value: Any) -> str:
        if isinstance(value, tuple):
            return ("–" if isinstance(value[0], int) else ", ").join(map(str, value))
        if isinstance(value, dict):
            return ", ".join(f"{each} {name}" for name, each in value.items())
        return f"{value:g}" if isinstance(value, float) else str(getattr(value, "name", value))

    said = [key for key in reading.model_dump(exclude_defaults=True) if key not in ("columns", *but)]
    return {key: f"{key.replace('_', ' ')}: {shown(getattr(reading, key))}" for key in said}


def setting_in_words(name: str, setting: Any) -> str:
    """Such as "slow retention fixed at 1"."""
    if isinstance(setting, list):
        said = "between {:g} and {:g}".format(*setting)
    elif setting in ("free", "fixed"):
        said = setting
    elif isinstance(setting, bool) or setting is None:
        said = "on" if setting is True else "off"
    else:
        said = f"fixed at {setting:g}"
    return f"{name.replace('_', ' ')} {said.replace(' -', ' −')}"


def choices_in_words(analysis: Analysis) -> list[str]:
    """A phrase for each choice that shapes the numbers."""
    roles: dict[str, list[str]] = {}
    for name, role in analysis.reading.columns.items():
        roles.setdefault(role, []).append(name)
    said = [f"{', '.join(own) if len(own) <= 3 else f'{len(own):,} columns'} → {role}" for role, own in roles.items()]
    said += answers_in_words(analysis.reading).values()
    said += ["a schedule of its own"] if analysis.schedule else []
    said += [f"window {quoted(each.name)}: {each}" for each in analysis.windows or ()]
    said += analysis.compare.in_words()
    if fit := analysis.fit:
        titles = {label: LEARNERS[label].title if label in LEARNERS else label for label in fit.labels}
        said += [f"learners: {', '.join(titles.values())}"] if titles else []
        for label, title in titles.items():
            said += [f"{title}: {setting_in_words(*each)}" for each in fit.parameters.get(label, {}).items()]
        said += [f"{key}: {value}" for key, value in fit.method.model_dump(exclude_defaults=True).items()]
    return said
