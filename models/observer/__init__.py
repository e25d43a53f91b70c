"""Vetter & Wolpert's context observer, within one reach and across a sequence."""
