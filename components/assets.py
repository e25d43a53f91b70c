"""The style sheets, scripts and typeface in assets/."""

from pathlib import Path

FOLDER = Path(__file__).parents[1] / "assets"


def joined(ending: str) -> str:
    """All the files with this ending as one, in the order of their names."""
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob(f"*.{ending}")))
