"""Ready-made studies, by name."""

from reachlab.models.presets import classic, krakauer, talks, vetter

PRESETS = {preset.name: preset for module in (krakauer, vetter, classic, talks) for preset in module.PRESETS}
