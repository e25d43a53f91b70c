"""Finding a study by its file's path or its preset's name."""

from pathlib import Path

from reachlab.models.errors import InputError
from reachlab.models.presets import PRESETS
from reachlab.models.study.files import MAX_FIGURE_BYTES, read
from reachlab.models.study.study import Study


def load(source: str | Path) -> Study:
    """The study in a file or an exported figure, or the preset of that name."""
    path = Path(source).expanduser()
    if isinstance(source, str) and source.lower() in PRESETS and not path.is_file():
        return PRESETS[source.lower()].build()
    try:
        with path.open("rb") as file:
            return read(file.read(MAX_FIGURE_BYTES + 1), path.name)
    except FileNotFoundError:
        raise InputError(f"{source} is neither a file nor a preset ({', '.join(PRESETS)})") from None
    except OSError as error:
        raise InputError(f"{source} cannot be read: {error.strerror}") from None
