"""A talk as a PDF: a slide for each scene, with its title above its printed figure."""

import io
from collections.abc import Iterable
from typing import Any

from pypdf import PageObject, PdfReader, PdfWriter

from reachlab.components.export import api, sheet
from reachlab.components.export.lettering import Type, faces_for
from reachlab.components.figures.description import Figure
from reachlab.components.figures.palette import LIGHT
from reachlab.models.errors import InputError
from reachlab.models.study import embedding
from reachlab.models.study.study import Study
from reachlab.models.study.views.export import SIZES

_MM = 72 / 25.4
_WIDTH, _HEIGHT = (_MM * float(each or 0) for each in SIZES["slide"])
_MARGIN, _TITLE_PT, _TEXT_PT = 28, 22, 15
_FIGURE_PT = (15, 13, 11, 9, 7)
"""A crowded figure gets the first of these that it has room for."""


def document(title: str, scenes: Iterable[tuple[str, Figure | str]], count: int, study: Study) -> bytes:
    """Each scene is a title with a figure, or with a sentence that says why it has none."""
    writer = PdfWriter()
    for number, (heading, content) in enumerate(scenes, 1):
        top = _MARGIN + _type(heading, _TITLE_PT).height(lines := _wrapped(heading, _TITLE_PT, _WIDTH - 120))
        drawn = _drawn(content, _HEIGHT - top - _MARGIN / 2) if isinstance(content, Figure) else content
        place = f"{number} / {count}" if count > 1 else ""
        page = writer.add_page(_page_of(_words(lines, place, drawn if isinstance(drawn, str) else "")))
        if isinstance(drawn, bytes):
            figure = _page_of(drawn)
            page.merge_translated_page(figure, (_WIDTH - figure.mediabox.width) / 2, _MARGIN / 2)
            page.compress_content_streams()
        writer.add_outline_item(title=heading, page_number=number - 1)
    metadata = {"Title": title} | embedding.metadata_of(study, ".pdf")
    writer.add_metadata({f"/{key}": value for key, value in metadata.items()})
    writer.write(file := io.BytesIO())
    return file.getvalue()


def _drawn(figure: Figure, height: float) -> bytes | str:
    wide, high = (_WIDTH - 2 * _MARGIN) / _MM, height / _MM
    for points in _FIGURE_PT:
        try:
            return api.render(api.describe(figure, font_pt=points, width_mm=wide, height_mm=high), ".pdf")
        except InputError as error:
            cause = error.cause
    return f"This scene cannot be drawn on a slide: {cause}."


def _words(title: str, place: str, note: str) -> bytes:
    """A slide with only its text."""
    words = sheet.Sheet((_WIDTH / 72, _HEIGHT / 72))
    words.settings = {"pdf.fonttype": 42, "text.parse_math": False}

    def write(x: float, y: float, text: str, points: float, **style: Any) -> None:
        font = _type(text, points).properties()
        words.text(x / _WIDTH, 1 - y / _HEIGHT, text, fontproperties=font, parse_math=False, va="top", **style)

    write(_MARGIN, _MARGIN * 0.8, title, _TITLE_PT, color=LIGHT.ink)
    write(_WIDTH - _MARGIN, _MARGIN, place, _TEXT_PT, color=LIGHT.muted, ha="right")
    write(_WIDTH / 2, _HEIGHT / 2, _wrapped(note, _TEXT_PT, _WIDTH / 2), _TEXT_PT, color=LIGHT.muted, ha="center")
    words.savefig(file := io.BytesIO(), format="pdf")
    return file.getvalue()


def _type(text: str, points: float) -> Type:
    return Type(points, tuple(face.name for face in faces_for([text])))


def _wrapped(text: str, points: float, room: float) -> str:
    return _type(text, points).wrapped(text, room)


def _page_of(content: bytes) -> PageObject:
    return PdfReader(io.BytesIO(content)).pages[0]
