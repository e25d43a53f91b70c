"""Ready-made studies, by name."""

from reachlab.models.presets import classic, findings, krakauer, talks, vetter

_MODULES = (krakauer, vetter, classic, talks, findings)
PRESETS = {preset.name: preset for module in _MODULES for preset in module.PRESETS}
