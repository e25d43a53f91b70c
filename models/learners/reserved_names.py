"""Names that reachlab uses itself, which a user's learner cannot take. Each list is of regular expressions."""

import re

SCHEDULE = "step day days block effector rotation feedback clamp flashes_cm rest_minutes blur upper_arm trial"
OWN_USE = (
    "seed runs group model study measure participant mse r_squared log_likelihood aic bic held_out_mse warnings "
    r"early_error late_error savings rebound recovery miss posterior_\w* block\d+_(steps|rotation)"
)


def is_among(name: str, taken: str) -> bool:
    """Whether the name matches one of a list of patterns, such as SCHEDULE."""
    return bool(re.fullmatch(taken.replace(" ", "|"), name))
