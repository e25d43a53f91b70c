"""A lane's shape as markup. It fills its box, whatever the size, and lanes.css gives it its colours."""

import math
from functools import lru_cache

import numpy as np

from reachlab.components.figures.description import Span
from reachlab.components.figures.lane_shapes import Shape, Steps
from reachlab.models.fields import Array


@lru_cache(maxsize=128)
def shape_markup(shape: Shape, angles: Span, two_effectors: bool) -> str:
    (left, right), (low, high) = shape.span, angles
    stretches = [_stretches(f"texture {name}", each, shape.span) for name, each in shape.textures.items()]
    stretches += [_stretches(f"cue shade-{shade}", each, shape.span) for shade, each in shape.cues.items()]
    paths = {"zero": f"M{left} 0H{right}"}
    for effector, steps in shape.fills.items():
        paths[f"fill {effector if two_effectors else ''}"] = f"M{left} 0L{_line(steps)[1:]}V0"
    paths |= {f"line {name}": _line(steps) for name, steps in shape.lines.items()}
    paths |= {f"break {kind}": "".join(f"M{at} {-low}V{-high}" for at in each) for kind, each in shape.breaks.items()}
    drawn = "".join(f'<path class="{name}" d="{path}"/>' for name, path in paths.items())
    box = f"{left} {-high} {right - left} {high - low}"
    return f'{"".join(stretches)}<svg viewBox="{box}" preserveAspectRatio="none">{drawn}</svg>'


def _line(steps: Steps) -> str:
    edges, path, joined = steps.edges.tolist(), [], False
    for start, end, down in zip(edges, edges[1:], (0.0 - steps.heights).tolist(), strict=False):
        if not math.isnan(down):
            path.append(f"V{down:.4g}H{end}" if joined else f"M{start} {down:.4g}H{end}")
        joined = not math.isnan(down)
    return "".join(path)


def _stretches(name: str, stretches: Array, span: Span) -> str:
    """One element, cut to the stretches, so that its pattern is not stretched as one in the SVG would be."""
    shares = 100 * (stretches - span[0]) / (span[1] - span[0])
    corners = ",".join(f"{a:.3f}% 100%,{a:.3f}% 0,{b:.3f}% 0,{b:.3f}% 100%" for a, b in shares.tolist())
    return f'<i class="{name}" style="clip-path:polygon({corners})"></i>'


def targets_markup(directions: tuple[float, ...]) -> str:
    """The targets as dots around the start. 0° is to the right, and angles run counter-clockwise."""
    turns = np.radians(directions)
    dots = "".join(f"M{x:.2f} {-y:.2f}h0" for x, y in zip(np.cos(turns), np.sin(turns), strict=True))
    return f'<svg viewBox="-1.5 -1.5 3 3"><circle r="1"/><path d="{dots}"/></svg>'
