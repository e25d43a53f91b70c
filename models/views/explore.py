"""What the Explore page shows."""

from reachlab.models.fields import Frozen


class ExploreView(Frozen):
    pass
