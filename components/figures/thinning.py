"""Fewer points for a long line on screen, with the same outline. Zoomed in, every point is back."""

from dataclasses import replace

import numpy as np

from reachlab.components.figures.description import Series, Span

BUCKETS = 800


def thinned(series: Series, span: Span) -> Series:
    """The points within the span; of more than four to a bucket, only each bucket's lowest and highest.

    Shares must keep the same x and their sum, so they become each bucket's mean.
    """
    if series.kind not in ("line", "share") or len(series.x) <= 4 * BUCKETS:
        return series
    first, last = np.searchsorted(series.x, span)
    keep = np.arange(max(first - 1, 0), min(last + 1, len(series.x)))
    if len(keep) > 4 * BUCKETS and series.kind == "share":
        starts = np.arange(0, len(keep), -(-len(keep) // BUCKETS))
        sizes = np.diff(starts, append=len(keep))
        x, y = (np.add.reduceat(values[keep], starts) / sizes for values in (series.x, series.y))
        return replace(series, x=x, y=y)
    if len(keep) > 4 * BUCKETS:
        gaps = keep[np.isnan(series.y[keep])]
        breaks = gaps if len(gaps) < BUCKETS / 4 else keep[:0]  # they stay while there is room to see them
        outline = keep[extremes(series.y[keep], -(-len(keep) // BUCKETS))]
        keep = np.unique(np.concatenate([outline, breaks, keep[[0, -1]]]))
    low, high = (None if edge is None else edge[keep] for edge in (series.low, series.high))
    return replace(series, x=series.x[keep], y=series.y[keep], low=low, high=high)


def extremes(values: np.ndarray, size: int) -> np.ndarray:
    """The indices, in order, of the lowest and the highest in each run of `size` values. NaN is passed over."""
    buckets = np.pad(values, (0, -len(values) % size), mode="edge").reshape(-1, size)
    gaps, first = np.isnan(buckets), np.arange(0, len(values), size)
    lowest, highest = np.where(gaps, np.inf, buckets).argmin(axis=1), np.where(gaps, -np.inf, buckets).argmax(axis=1)
    return np.unique(np.concatenate([first + lowest, first + highest]))
