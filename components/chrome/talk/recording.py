"""Drawing a scene as the lab-meeting view does, and again at several values of each of its sliders."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import orjson

from reachlab.components.chrome.site import PAGES
from reachlab.components.chrome.talk.inert import Slider, inert, sliders_in
from reachlab.components.export.talk_page import Picture, Slide
from reachlab.components.figures.timeline import shown_span
from reachlab.components.pages.workbench.why import frames_at
from reachlab.components.runtime.drawing import draw, json_of
from reachlab.components.runtime.gestures import HANDLERS
from reachlab.components.runtime.page import Screen
from reachlab.components.runtime.session import Session
from reachlab.models.errors import InputError
from reachlab.models.study.packing import pack

MAX_FRAMES = 400
"""Of a longer design, the cursor reads only every few steps."""
_FOR_THE_SPEAKER = (
    "inspector", "tools", "readout-tabs", "reach-toolbar", "reach-inspector", "explore-settings",
    "explore-foot", "fit-head", "fit-reading_card", "fit-learners_card", "fit-method_card", "plan-side",
    "task-head",
)  # fmt: skip

Waiting = Callable[[], None]
"""Is called while a drawing waits for background work. It may raise to stop it."""


class _OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class _Drawing:
    regions: dict[str, bytes]
    frames: str

    @property
    def size(self) -> int:
        """In the file, nearly."""
        return len(pack(b"".join(self.regions.values()))) + len(self.frames)


@dataclass
class Recording:
    """One scene. It is drawn as it was kept first, and then at other values for as long as there is room."""

    kept: _Drawing
    session: Session | None = None
    sliders: list[Slider] = field(default_factory=list)
    _moved: dict[tuple[int, float], _Drawing] = field(default_factory=dict)

    @classmethod
    def of_page(cls, session: Session, waiting: Waiting) -> "Recording":
        kept, drawn = _drawing(session, waiting)
        sliders = [slider for text in kept.regions.values() for slider in sliders_in(orjson.loads(text))]
        return cls(kept, replace(session, drawn=drawn), sliders)

    @classmethod
    def of_content(cls, content: Any) -> "Recording":
        return cls(_Drawing({"page": json_of(content)}, pack(b"{}")))

    def record(self, slider: Slider, seconds: float, room: float, waiting: Waiting) -> int:
        """Draws at the slider's values until it has used so much CPU time or so many bytes. Gives the bytes."""
        assert self.session
        deadline, used = time.process_time() + seconds, 0
        arguments = {key: value for key, value in slider.gesture.items() if key not in ("do", "also")}

        def in_time() -> None:
            waiting()
            if time.process_time() > deadline:
                raise _OutOfTime

        for value in slider.wanted if len(self.kept.frames) < room else ():
            try:
                in_time()
                drawing, _ = _drawing(HANDLERS[slider.gesture["do"]](self.session, **arguments, value=value), in_time)
            except InputError:  # a value that does not go with the others
                continue
            except _OutOfTime:
                break
            if used + (size := drawing.size) > room:
                break
            used += size
            slider.values.append(value)
            self._moved[self.sliders.index(slider), value] = drawing
        return used

    def slide(self, bar: Any) -> Slide:
        def picture(drawing: _Drawing, moved: tuple[Slider, float] | None) -> Picture:
            regions = {name: inert(orjson.loads(text), self.sliders, moved) for name, text in drawing.regions.items()}
            texts = {
                name: json_of(each).decode() for name, each in (regions | ({} if moved else {"talk": bar})).items()
            }
            return Picture(pack(orjson.dumps(texts)), drawing.frames)

        sliders = [
            [None if value is None else picture(self._moved[index, value], (slider, value)) for value in slider.places]
            for index, slider in enumerate(self.sliders)
        ]
        return Slide(picture(self.kept, None), sliders)


def settled(session: Session, waiting: Waiting) -> tuple[Screen, dict[str, str], dict[str, int]]:
    """The screen once its background work is done, the regions that differ from the session's, and all checksums."""
    page = PAGES[session.study.view.page]
    page = replace(page, regions={name: each for name, each in page.regions.items() if name not in _FOR_THE_SPEAKER})
    while True:
        regions, drawn = draw(screen := Screen(session), page, {})
        if not screen.again_ms:
            return screen, regions, drawn
        waiting()
        time.sleep(0.15)


def _drawing(session: Session, waiting: Waiting) -> tuple[_Drawing, dict[str, int]]:
    screen, regions, drawn = settled(session, waiting)
    frames = _frames(screen) if session.study.view.page == "workbench" else {}
    return _Drawing({name: text.encode() for name, text in regions.items()}, pack(orjson.dumps(frames))), drawn


def _frames(screen: Screen) -> dict[str, Any]:
    low, high = shown_span(screen.study)
    positions = range(math.ceil(low), math.floor(high) + 1)
    if len(positions) <= MAX_FRAMES:
        return frames_at(screen, positions)
    chosen = (*positions[:: math.ceil(len(positions) / MAX_FRAMES)], positions[-1])
    return {key: frame for at in chosen for key, frame in frames_at(screen, range(at, at + 1)).items()}
