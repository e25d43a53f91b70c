"""A talk as a PDF: a slide for each scene, with its title and verdict above its printed figure or table."""

import io
from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import orjson
from matplotlib.lines import Line2D
from pypdf import PageObject, PdfReader, PdfWriter

from reachlab.components.chrome.site import report_on
from reachlab.components.chrome.talk.recording import Waiting, props_in, settled
from reachlab.components.export import finishing, sheet
from reachlab.components.export.lettering import Type, faces_for
from reachlab.components.export.placement import POINTS_PER_MM
from reachlab.components.figures.description import Figure
from reachlab.components.figures.palette import HUES, LIGHT
from reachlab.components.figures.task_sketch import HEIGHT, WIDTH, Label, Part, colour_of, sketch_of
from reachlab.components.runtime.failures import sentence
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.components.runtime.solver import whole
from reachlab.models.errors import InputError
from reachlab.models.study import embedding
from reachlab.models.study.edits.places import changed
from reachlab.models.study.export_view import SIZES
from reachlab.models.study.study import Study

_WIDTH, _HEIGHT = (POINTS_PER_MM * float(each or 0) for each in SIZES["slide"])
_MARGIN, _TITLE_PT, _TEXT_PT = 28, 22, 15
_INSIDE = _WIDTH - 2 * _MARGIN
_ANSWER = HUES[0]
_FIGURE_PT = (15, 13, 11, 9, 7)
"""A crowded figure gets the first of these that it has room for."""
_NO_FIGURE = "This scene has no figure to print. The talk's web page shows it."


Content = Figure | list[Part] | str
"""A figure or a table, the task in pictures, or a sentence that says why a slide has none of these."""


def printed(session: Session, waiting: Waiting) -> tuple[str, Content]:
    """The verdict on screen, if any, and what the scene shows, whatever Export was last set to."""
    waiting()
    view = changed(session.study.view, export={"figure": session.study.view.export.figure, "letters": False})
    view = changed(view, result_panels=())  # a slide has the panels of its screen
    if view.page == "workbench" and view.enlarged in view.panels:
        view = changed(view, panels=[view.enlarged])
    try:
        screen, regions, _ = settled(replace(session, study=changed(session.study, view=view)), waiting)
        return " ".join(each for text in regions.values() for each in _verdicts(orjson.loads(text))), _content(screen)
    except InputError as error:
        return "", sentence(error.cause)


def _content(screen: Screen) -> Content:
    session, view = screen.session, screen.study.view
    if view.page == "task" and view.task_sketched and (sketch := sketch_of(screen.study, whole)):
        return sketch
    if not report_on(screen).exhibits:
        return _NO_FIGURE
    return finishing.built_for_export(
        session.study, lambda study: report_on(Screen(replace(session, study=study))).figure()
    )


def _verdicts(region: Any) -> list[str]:
    return [_text(props["children"]) for props in props_in(region) if "verdict" in str(props.get("className")).split()]


def _text(children: Any) -> str:
    if isinstance(children, list):
        return "".join(map(_text, children))
    return _text(children["props"]["children"]) if isinstance(children, dict) else children


def document(title: str, scenes: Iterable[tuple[str, str, Content]], count: int, study: Study) -> bytes:
    """Each scene is a title, perhaps a verdict, and its content. A question is answered on a second page."""
    writer = PdfWriter()
    for number, ((heading, verdict, content), kept) in enumerate(zip_longest(scenes, study.scenes), 1):
        text, answer = (kept.text, kept.answer) if kept else ("", "")
        first, drawn = len(writer.pages), None
        for answered in (False, True) if answer else (False,):
            words = _Words()
            top = words.write(_wrapped(heading, _TITLE_PT, _WIDTH - 120), _MARGIN, _MARGIN * 0.8, points=_TITLE_PT) + 6
            words.write(f"{number} / {count}" if count > 1 else "", _WIDTH - _MARGIN, _MARGIN, LIGHT.muted, ha="right")
            top = words.paragraph(text, top)
            top = words.paragraph(answer, top, _ANSWER, shown=answered)
            top = words.paragraph(verdict, top)
            drawn = drawn or (_drawn(content, _HEIGHT - top - _MARGIN / 2) if isinstance(content, Figure) else content)
            _add_page(writer, words, drawn, top)
        writer.add_outline_item(title=heading, page_number=first)
        writer.set_page_label(first, len(writer.pages) - 1, prefix=str(number))
    if count > 1:
        writer.page_mode = "/UseOutlines"
    metadata = {"Title": title} | embedding.metadata_of(study, ".pdf")
    writer.add_metadata({f"/{key}": value for key, value in metadata.items()})
    writer.write(file := io.BytesIO())
    return file.getvalue()


def _add_page(writer: PdfWriter, words: "_Words", drawn: bytes | list[Part] | str, top: float) -> None:
    if isinstance(drawn, str):
        words.write(_wrapped(drawn, _TEXT_PT, _WIDTH / 2), _WIDTH / 2, _HEIGHT / 2, LIGHT.muted, ha="center")
    elif isinstance(drawn, list):
        words.sketch(drawn, top + _MARGIN / 2)
    page = writer.add_page(words.page())
    if isinstance(drawn, bytes):
        figure = _page_of(drawn)
        page.merge_translated_page(figure, (_WIDTH - figure.mediabox.width) / 2, _MARGIN / 2)
        page.compress_content_streams()


def _drawn(figure: Figure, height: float) -> bytes | str:
    wide, high = _INSIDE / POINTS_PER_MM, height / POINTS_PER_MM
    for points in _FIGURE_PT:
        try:
            settings = changed(figure.study.view.export, font_pt=points, width_mm=wide, height_mm=high)
            finished = finishing.ready_for_export(figure, settings)
            return sheet.picture_content(sheet.sheet_of(finished, ".pdf"), finished, ".pdf")
        except InputError as error:
            cause = error.cause
    return f"This scene cannot be drawn on a slide: {cause}."


class _Words:
    """A slide without its figure. Places are in points from the top left."""

    def __init__(self) -> None:
        self._sheet = sheet.Sheet((_WIDTH / 72, _HEIGHT / 72))
        self._sheet.settings = {"pdf.fonttype": 42, "text.parse_math": False}

    def write(
        self, text: str, x: float, y: float, colour: str = LIGHT.ink, points: float = _TEXT_PT, ha: str = "left"
    ) -> float:
        """Gives the place where the text ends below."""
        face = _type(text, points)
        style: dict[str, Any] = {"fontproperties": face.properties(), "parse_math": False, "color": colour}
        self._sheet.text(x / _WIDTH, 1 - y / _HEIGHT, text, va="top", ha=ha, **style)
        return y + face.height(text)

    def paragraph(self, text: str, top: float, colour: str = LIGHT.ink, shown: bool = True) -> float:
        """Gives the top of what follows. One that is not shown still takes its room."""
        lines = _wrapped(text, _TEXT_PT, _INSIDE)
        self.write(lines if shown else "", _MARGIN, top, colour)
        return top + _type(lines, _TEXT_PT).height(lines) + (6 if text else 0)

    def sketch(self, parts: list[Part], top: float) -> None:
        scale = min(_INSIDE / WIDTH, (_HEIGHT - top - _MARGIN / 2) / HEIGHT)

        def placed(x: float, y: float) -> tuple[float, float]:
            return 0.5 + (x - WIDTH / 2) * scale / _WIDTH, 1 - (top + y * scale) / _HEIGHT

        for part in parts:
            look: dict[str, Any] = {"color": colour_of(part.ink), "zorder": 3}
            if isinstance(part, Label):
                font = _type(part.text, part.size * scale).properties()
                self._sheet.text(*placed(*part.at), part.text, ha=part.align, fontproperties=font, **look)
                continue
            if len(part.points) == 1:
                look |= {"marker": "o", "markersize": part.width * scale, "markeredgewidth": 0}
            look |= {
                "linestyle": (0, (2, 3)) if part.dashed else "-",
                "solid_capstyle": "round",
                "dash_capstyle": "round",
            }
            xs, ys = zip(*(placed(*point) for point in part.points), strict=True)
            self._sheet.add_artist(Line2D(xs, ys, linewidth=part.width * scale, **look))

    def page(self) -> PageObject:
        self._sheet.savefig(file := io.BytesIO(), format="pdf")
        return _page_of(file.getvalue())


def _type(text: str, points: float) -> Type:
    return Type(points, tuple(face.name for face in faces_for([text])))


def _wrapped(text: str, points: float, room: float) -> str:
    return _type(text, points).wrapped(text, room)


def _page_of(content: bytes) -> PageObject:
    return PdfReader(io.BytesIO(content)).pages[0]
