"""The study that an exported figure carries in its metadata."""

SUFFIXES = (".pdf", ".svg", ".png")


def study_in(content: bytes, suffix: str) -> bytes:
    """The study file inside a figure."""
    raise NotImplementedError
