"""A paragraph for a paper that says how a comparison's verdict was reached."""

from importlib.metadata import version

from reachlab.models.fitting.bias import PAIRS
from reachlab.models.fitting.comparison import FITTED_TO, Comparison
from reachlab.models.fitting.people import People
from reachlab.models.fitting.replay import STARTS
from reachlab.models.fitting.verdict import CLEAR, FEWEST_TO_TEST
from reachlab.models.numerals import counted

_TYPICAL = (
    "Typical values are medians with 95% intervals from order statistics, both corrected for the bias of the fits by a "
    f"parametric bootstrap (Efron & Tibshirani 1993) of {2 * PAIRS} simulated participants "
    "whose drift was a random walk."
)


def methods_paragraph(comparison: Comparison) -> str:
    """The paragraph, which is empty where no participant was fitted by their own likelihood."""
    if not comparison.people:
        return ""
    members, everyone = comparison.people[0].members, len(comparison.data.participants)
    who = counted(len(members), "simulated participant" if comparison.data.simulated else "participant")
    tested = len(members) >= FEWEST_TO_TEST
    test = " and a two-sided signed-rank test of participants' differences gave p < 0.05 (Wilcoxon 1945)"
    sentences = [
        *comparison.data.public_notes,
        f"With reachlab {version('reachlab')}, we fitted {who} individually by maximum likelihood, from {STARTS} "
        "starting points.",
        f"We left out {everyone - len(members)} more for having too few reaches." if everyone > len(members) else "",
        *map(_learner, comparison.people),
        "A learner was updated with the errors that the participant saw. Hand angle was its prediction with the sign "
        "reversed, plus a constant offset, autoregressive planning noise and independent execution noise, and the "
        "likelihood was computed with a Kalman filter (after van der Vliet et al. 2018). A missing reach was replaced "
        "by its expectation.",
        "A learner was preferred to a rival, or to the same noise without learning, if its AIC (Akaike 1974) summed "
        f"over participants was lower by at least {CLEAR}{test if tested else ''}. Run on its own errors, it also "
        "had to follow the data better than a constant.",
        _TYPICAL if tested else "",
    ]
    if len({person.group for person in members}) > 1:
        sentences.append(
            "Groups were compared on each parameter by the rank test of Mann & Whitney (1947) and the shift of "
            "Hodges & Lehmann (1963), with Bonferroni's correction over a learner's parameters and the pairs of groups."
        )
    return " ".join(filter(None, [*sentences, _curves(comparison)]))


def _curves(comparison: Comparison) -> str:
    method, resampled = comparison.method, any(fit.intervals for fit in comparison.fits)
    intervals = f", with 95% intervals from {method['bootstrap']:,} resamples of the participants" if resampled else ""
    return (
        "The curves of these learners only describe the data: they are least-squares fits to "
        f"{FITTED_TO[method['by']]}, from {counted(method['starts'], 'starting point')}{intervals}."
    )


def _learner(people: People) -> str:
    source = f" ({people.model.learner.source})" if people.model.learner.source else ""
    free = ", ".join(_bounded(name, *people.space.bounds[name]) for name in people.free) or "none"
    main = [p.name for p in people.space.declared if p.fitted and p.name not in people.space.bounds]
    held = ", ".join(
        f"{name.replace('_', ' ')} at {people.space.values[name]:g}"
        for name in main
        if people.space.values[name] is not None
    )
    return f"The free parameters of “{people.model.title}”{source} were: {free}{f'; we held {held}' if held else ''}."


def _bounded(name: str, low: float, high: float) -> str:
    return f"{name.replace('_', ' ')} ({low:g} to {high:g})".replace("(-", "(−").replace(" -", " −")
