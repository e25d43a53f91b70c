"""Ready-made studies, by name."""

from reachlab.models.presets import classic, findings, krakauer, other_paradigms, talks, vetter

_MODULES = (krakauer, vetter, classic, other_paradigms, talks, findings)
PRESETS = {preset.name: preset for module in _MODULES for preset in module.PRESETS}
