"""The context observer of Vetter & Wolpert 2000, within one reach and across a sequence."""
