"""Presets."""

from reachlab.models.presets.preset import Preset

PRESETS: tuple[Preset, ...] = ()
