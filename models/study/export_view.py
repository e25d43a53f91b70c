"""How figures are exported."""

from typing import Annotated

from reachlab.models.fields import Frozen, between

SIZES = {"one-column": (85.0, None), "two-columns": (174.0, None), "slide": (338.67, 190.5)}
"""Width and height in millimetres."""
PAGE_MM = 220
"""Anything wider is a slide or a poster."""
Millimetres = Annotated[float, between(20, 1500)]


class ExportView(Frozen):
    figure: str | None = None
    """Which figure the Papers page shows. None, or a name that its section lacks, takes the section's first."""
    hidden_panels: tuple[str, ...] = ()
    """By `Panel.key`."""
    panel_order: tuple[str, ...] = ()
    """Of a figure whose panels may be ordered. Those that it does not name come last."""
    width_mm: Millimetres = 174.0
    height_mm: Millimetres | None = None
    """None makes it as tall as its content needs."""
    font_pt: Annotated[float, between(4, 72)] | None = None
    """None suits the width."""
    dpi: Annotated[int, between(300, 2400, whole=True)] | None = None
    """Of a PNG. None is 600 up to a page's width, and 300 beyond."""
    letters: bool = True
    strip: bool = True
    greyscale: bool = False

    @property
    def png_dpi(self) -> int:
        return self.dpi or (600 if self.width_mm <= PAGE_MM else 300)
