"""What the One reach and Papers pages show."""

from reachlab.models.fields import Frozen


class ReachView(Frozen):
    pass


class PapersView(Frozen):
    pass
