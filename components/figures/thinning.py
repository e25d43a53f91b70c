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
        size = -(-len(keep) // BUCKETS)
        buckets = np.pad(keep, (0, -len(keep) % size), mode="edge").reshape(-1, size)
        values, rows = series.y[buckets], np.arange(len(buckets))
        gaps = np.isnan(values)
        lowest = buckets[rows, np.where(gaps, np.inf, values).argmin(axis=1)]
        highest = buckets[rows, np.where(gaps, -np.inf, values).argmax(axis=1)]
        # Breaks stay while there is room to see them.
        breaks = buckets[gaps] if gaps.sum() < BUCKETS / 4 else keep[:0]
        keep = np.unique(np.concatenate([lowest, highest, breaks, keep[[0, -1]]]))
    low, high = (None if edge is None else edge[keep] for edge in (series.low, series.high))
    return replace(series, x=series.x[keep], y=series.y[keep], low=low, high=high)
