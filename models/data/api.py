"""The Python functions that read data. The command line and the page call `interpret` too."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TypeAlias, Unpack

import pandas as pd

from reachlab.models.data.analysis import Analysis, AnalysisFile, GivenAnalysis, Origin, OtherDataWarning, analysis_from
from reachlab.models.data.endpoints import Endpoints
from reachlab.models.data.formats import file_choices
from reachlab.models.data.formats.files import File, files_at, paths_in
from reachlab.models.data.formats.opening import contents_of
from reachlab.models.data.interpretation import interpret
from reachlab.models.data.options import Reading, ReadingOptions
from reachlab.models.data.recordings import Data
from reachlab.models.data.writing import openmotor_table, tidy_table
from reachlab.models.errors import InputError, explained
from reachlab.models.fields import one_of
from reachlab.models.presets.loading import load
from reachlab.models.study.edits.places import changed
from reachlab.models.study.sequence import Group
from reachlab.models.study.study import Study

Source: TypeAlias = str | Path | Sequence[str | Path] | pd.DataFrame
GivenSchedule: TypeAlias = Study | Group | str | Path | None


def read_data(
    source: Source,
    schedule: GivenSchedule = None,
    *,
    analysis: GivenAnalysis = None,
    save_analysis: str | Path | None = None,
    **options: Unpack[ReadingOptions],
) -> Data | Endpoints:
    """The reaches in a file, a list of files, a folder, a zip or a DataFrame, with their schedule.

    `schedule` takes the place of the file's own. The options are those of `Reading`, such as baseline=(33, 64),
    outliers=3 or clamp_code=360. What is not given is as the `analysis` has it, and `save_analysis` names a file
    for all that was chosen.
    """
    return _saved(data_for(source, analysis_from(analysis), schedule, **options), save_analysis)


def data(
    source: Source | Data,
    schedule: GivenSchedule = None,
    *,
    format: Literal["reachlab", "openmotor"] = "reachlab",
    analysis: GivenAnalysis = None,
    save_analysis: str | Path | None = None,
    **options: Unpack[ReadingOptions],
) -> pd.DataFrame:
    """The data as it was understood, with a row for each participant and trial.

    It takes what `read_data` takes, or what that gave. The file need not have a schedule. The `format` chooses the
    columns: our own, or OpenMotor's.
    """
    with explained("format"):
        table_of = openmotor_table if one_of(format, ["reachlab", "openmotor"]) == "openmotor" else tidy_table
    read = data_for(source, analysis_from(analysis), schedule, needs_schedule=False, **options)
    return table_of(_saved(read, save_analysis))


def data_for(
    source: Source | Data | Endpoints,
    analysis: Analysis,
    schedule: GivenSchedule = None,
    *,
    needs_schedule: bool = True,
    averaged: bool = False,
    **options: Any,
) -> Data | Endpoints:
    """The data as an analysis, with these options over it, reads it. Data that has been read is given back."""
    if not isinstance(source, Data | Endpoints):
        study = load(schedule) if isinstance(schedule, str | Path) else schedule
        paths = [] if isinstance(source, pd.DataFrame) else list(map(Path, _listed(source)))
        paths, options = with_measure_files(paths, options, analysis.reading)
        analysis = analysis.with_options(Study(groups=(study,)) if isinstance(study, Group) else study, **options)
        if isinstance(source, pd.DataFrame):
            return read_files([_as_file(source), *files_at(paths)], paths, analysis, needs_schedule, averaged)
        return read_files(files_at(paths), paths, analysis, needs_schedule, averaged)
    own = source.analysis or Analysis()
    lacking = analysis.reading.model_dump(exclude_defaults=True).keys() - own.reading.model_dump(exclude_defaults=True)
    unheeded = ["analysis"] if lacking or (analysis.schedule and not own.schedule) else []
    if given := [*(["schedule"] if schedule else []), *options, *unheeded]:
        raise InputError(f"this data has been read already; give {', '.join(given)} to read_data")
    _say_what_differs(analysis, own.data)
    return source


def with_measure_files(
    paths: Sequence[Path], options: Mapping[str, Any], saved: Reading
) -> tuple[list[Path], dict[str, Any]]:
    """The paths with those that the options `aims` and `probes` give, and the options with just their names.

    A file that only a `saved` reading names is looked for beside the data.
    """
    paths, options = list(paths), dict(options)
    for option in file_choices.ROLES:
        if isinstance(given := options.get(option), str | Path) and (path := Path(given).expanduser()).exists():
            path = path.absolute()
            is_taken = any(other.name == path.name and other.resolve() != path.resolve() for other in paths_in(paths))
            options[option] = f"{path.parent.name}/{path.name}" if is_taken else path.name
            paths.append(path)
        elif isinstance(given, Path):
            options[option] = str(given)
        elif given is None and paths and (name := getattr(saved, option)) and Path(name).name == name:
            is_given = any(name in path.parts for path in paths_in(paths))
            paths += [beside] if not is_given and (beside := paths[0].expanduser().parent / name).exists() else []
    return paths, options


def _as_file(table: pd.DataFrame) -> File:
    """A missing number is written NA, so that no row is empty. A missing text is left empty, since NA may be a name."""
    texts = [at for at, kind in enumerate(table.dtypes) if kind.kind not in "fiub" and table.iloc[:, at].hasnans]
    cells = table.copy(deep=False)
    for at in texts:
        cells.isetitem(at, table.iloc[:, at].astype(object).fillna("").to_numpy())
    return File("table.tsv", cells.to_csv(sep="\t", index=False, na_rep="NA").encode())


def record_of(data: Data | Endpoints, analysis: Analysis) -> Analysis:
    """The analysis, with how this data was in fact read. Where nothing was chosen, it is the data's own."""
    own = data.analysis or Analysis()
    return (
        own if analysis == Analysis() else changed(analysis, data=own.data, reading=own.reading, schedule=own.schedule)
    )


def read_files(
    files: Sequence[File], paths: Sequence[Path], analysis: Analysis, needs_schedule: bool, averaged: bool
) -> Data | Endpoints:
    """The data in these files, which were found at these paths, with a record of how it was read."""
    origin, reading = Origin.of(files, (path.expanduser().resolve().name for path in paths)), analysis.reading
    _say_what_differs(analysis, origin)
    contents = contents_of(files)
    if reading.exclude and analysis.data and analysis.data.sha256 != origin.sha256:  # which may lack those people
        everyone = interpret(contents, changed(reading, exclude=()), analysis.schedule).data
        there = {name.casefold() for name in everyone.participants} if isinstance(everyone, Data) else set()
        reading = changed(reading, exclude=[name for name in reading.exclude if name.casefold() in there])
    read = interpret(contents, reading, analysis.schedule, needs_schedule=needs_schedule, averaged=averaged).settled()
    sources = tuple(path.absolute() for path in paths_in(paths))
    return replace(read, sources=sources, analysis=changed(analysis, data=origin, reachlab=None))


def _saved(read: Data | Endpoints, path: str | Path | None) -> Data | Endpoints:
    AnalysisFile(path, read.sources).write(read.analysis)
    return read


def _say_what_differs(analysis: Analysis, data: Origin | None) -> None:
    for sentence in analysis.differences(data) if data else ():
        warnings.warn(sentence, OtherDataWarning, stacklevel=2)


def _listed(source: Any) -> list[str | Path]:
    paths = list(source) if isinstance(source, Iterable) and not isinstance(source, str | bytes | Mapping) else [source]
    if not paths or not all(isinstance(path, str | Path) for path in paths):
        raise InputError(f"give a file's path, a list of them or a DataFrame, not a {type(source).__name__}")
    return paths
