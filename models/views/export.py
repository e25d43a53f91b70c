"""How figures are exported."""

from reachlab.models.fields import Frozen


class ExportView(Frozen):
    pass
