"""The settings of a fit besides its learners and their parameters. An analysis keeps every one of them."""

from typing import Annotated, Any, Literal, Self

from pydantic import model_validator

from reachlab.models.errors import InputError, explained
from reachlab.models.fields import Frozen, Seed, between


class Method(Frozen):
    method: Literal["population", "mean"] = "population"
    """One mixed-effects fit of everyone, or least squares on the mean. `bootstrap` and `folds` belong to the second."""
    by: Literal["all", "group", "participant"] = "all"
    starts: Annotated[int, between(1, 1000, whole=True)] = 10
    bootstrap: Annotated[int, between(0, 100_000, whole=True)] = 0
    folds: Annotated[int, between(0, 1000, whole=True)] | None = None
    """The folds of cross-validation over participants. None is 5 where models are compared, and otherwise 0."""
    seed: Seed = 0

    @model_validator(mode="after")
    def _resamples_only_means(self) -> Self:
        if self.method == "population" and (self.bootstrap or self.folds is not None):
            cause = "bootstrap and folds belong to the fit of the mean, since a population fit has intervals of its own"
            raise InputError(f"{cause}; leave them out, or choose the method mean")
        return self

    def with_options(self, **given: Any) -> Self:
        """With these in place of its own, where None is not given. A bootstrap or folds choose the mean."""
        given = {name: value for name, value in given.items() if value is not None}
        with explained():
            asked = self.model_validate(given | {"method": "mean"})
            implied: dict[str, Any] = {"method": "mean"} if asked.bootstrap or asked.folds is not None else {}
            if given.get("method") == "population":
                implied = {"bootstrap": 0, "folds": None}
            return self.model_validate(vars(self) | implied | given)
