"""Text for a paper that says all that a comparison did, with its references."""

import re
from collections.abc import Iterator
from importlib.metadata import version

from reachlab.models.fit.comparison import Comparison
from reachlab.models.fit.fitted_learner import FittedLearner, FittedToEveryone
from reachlab.models.fit.likelihood import DRIFT_RETENTION, TAILS_FROM
from reachlab.models.fit.mixed import PRIOR_PEOPLE
from reachlab.models.fit.population import PRIOR_SD, PRIOR_VARIANCE, PopulationFit
from reachlab.models.fit.verdict import CLEAR, FEWEST_TO_TEST, MEASURE_WORDS, NOTABLE_DEGREES
from reachlab.models.learners.equations.learner import in_one_line
from reachlab.models.learners.equations.parsing import equations_in
from reachlab.models.numerals import counted, joined_with_and, significant
from reachlab.models.parameters import Value, Values

_PAPER = r"(?:[A-Z][\w-]+(?:, | & | et al\. | (?=\d)))+\d{4}(?:, [^,]*\d)?"
"""Authors, a year and perhaps a journal, within a learner's source."""
_REFERENCES = {
    "Akaike 1974": "Akaike 1974, IEEE Transactions on Automatic Control 19:716",
    "Efron & Tibshirani 1993": "Efron & Tibshirani 1993, An Introduction to the Bootstrap, Chapman & Hall",
    "Huber 1967": "Huber 1967, Proceedings of the Fifth Berkeley Symposium 1:221",
    "Kass & Raftery 1995": "Kass & Raftery 1995, Journal of the American Statistical Association 90:773",
    "Lindstrom & Bates 1990": "Lindstrom & Bates 1990, Biometrics 46:673",
    "Nelder & Mead 1965": "Nelder & Mead 1965, The Computer Journal 7:308",
    "Storn & Price 1997": "Storn & Price 1997, Journal of Global Optimization 11:341",
    "van der Vliet et al. 2018": "van der Vliet et al. 2018, eNeuro 5:ENEURO.0170-18.2018",
    "Wilcoxon 1945": "Wilcoxon 1945, Biometrics Bulletin 1:80",
}


def methods_paragraphs(comparison: Comparison) -> list[str]:
    """What was fitted and how, and then the references."""
    data, means = comparison.data, comparison.apart or (None if comparison.judged else comparison)
    who = counted(len(data.participants), "simulated participant" if data.simulated else "participant")
    opening = [*data.public_notes, f"We fitted the data of {who} with reachlab {version('reachlab')}."]
    learners = [comparison.learner(label) for label in comparison.order]
    parts = [[*opening, *map(_learner, learners)], _population(comparison), _means(means) if means else []]
    paragraphs = list(filter(None, map(" ".join, parts)))
    cited = [full for short, full in _REFERENCES.items() if any(short in each for each in paragraphs)]
    cited += [paper for each in learners for paper in re.findall(_PAPER, each.model.learner.source)]
    return [*paragraphs, f"References: {'; '.join(sorted(set(cited), key=str.casefold))}."] if cited else paragraphs


def methods_text(comparison: Comparison) -> str:
    return "\n\n".join(methods_paragraphs(comparison))


def held_values(learner: FittedLearner) -> Values:
    """The values that were not fitted: those that have an effect, or in a fit of the mean the main ones."""
    if isinstance(learner, FittedToEveryone):
        return learner.population.held
    fit = learner.fits[0]
    main = [p.name for p in learner.model.learner.parameters if p.fitted or p.scale == "count"]
    held = (name for name in main if name not in fit.bounds and name not in fit.warnings)
    return {name: fit.parameters[name] for name in held if fit.parameters[name] is not None}


def value_in_words(value: Value) -> str:
    return ("on" if value else "off") if isinstance(value, bool) or value is None else significant(value, 6)


def _learner(fitted: FittedLearner) -> str:
    model, bounds = fitted.model, {name: span for fit in fitted.fits for name, span in fit.bounds.items()}
    what = in_one_line(equations_in(model.equations)) if model.equations else model.learner.source
    free = [f"{_words(name)} ({significant(low, 6)} to {significant(high, 6)})" for name, (low, high) in bounds.items()]
    held = [_held_at(name, value) for name, value in held_values(fitted).items()]
    text = f"The free parameters of “{model.title}” ({what}) were: {joined_with_and(free) or 'none'}"
    return f"{text}; we held {joined_with_and(held)}." if held else f"{text}."


def _held_at(name: str, value: Value) -> str:
    words = value_in_words(value)
    return f"the option “{_words(name)}” {words}" if words in ("on", "off") else f"{_words(name)} at {words}"


def _words(name: str) -> str:
    return name.replace("_", " ")


def _population(comparison: Comparison) -> Iterator[str]:
    if not comparison.judged:
        return
    fit: PopulationFit = comparison.judged.leader
    paradigm, sample = comparison.paradigm, fit.sample
    which = joined_with_and([f"“{comparison.title(label)}”" for label in comparison.populations])
    models = "nonlinear mixed-effects models" if len(comparison.populations) > 1 else "a nonlinear mixed-effects model"
    yield (
        f"We fitted {which} to everyone at once as {models}, "
        "by Laplace's approximation (Lindstrom & Bates 1990). A learner ran freely on each participant's schedule."
    )
    yield (
        f"The {paradigm.measure} was its prediction{' with the sign reversed' if paradigm.sign < 0 else ''}, plus an "
        f"offset, a drift that kept {DRIFT_RETENTION:g} of itself from step to step, and independent noise "
        "(after van der Vliet et al. 2018). A Kalman filter gave the likelihood of the steps that were measured"
        f"{', which were the channel trials' if paradigm.is_force_field else ''}. Its innovations were normal out to "
        f"{TAILS_FROM:g} SDs, and had heavy tails beyond."
    )
    if others := sample.measures[1:]:
        said = {
            "aim_report": "An aim report was the learner's aim, or a constant if it has none.",
            "probe": "A probe was its prediction without aiming, and taught nothing.",
        }
        names = joined_with_and([MEASURE_WORDS[each] for each in others])
        yield f"The {names} were fitted with the reaches, with offsets and noises of their own."
        yield from (said[each] for each in others)
    yield (
        "In the log odds between its bounds, each parameter was normal over participants, about a typical value for "
        f"each group. Weak priors put that value within an SD of {PRIOR_SD:g} of the learner's default, and took the "
        f"variance as if {PRIOR_PEOPLE} more participants had one of {PRIOR_VARIANCE:g}. The 95% intervals come from "
        "the curvature of the posterior or, where that is wider, from the sandwich estimate (Huber 1967), "
        "with Student's t."
    )
    if len(sample.groups) > 1:
        yield (
            "Groups were compared on each parameter by the same standard errors, with Bonferroni's correction over a "
            "learner's parameters and the pairs of groups."
        )
    test = ", and a two-sided signed-rank test of participants' differences gave p < 0.05 (Wilcoxon 1945)"
    yield (
        "A learner was preferred to a rival, or to the same noise without learning, if its log evidence was higher by "
        f"at least {CLEAR} (Kass & Raftery 1995){test if len(sample) >= FEWEST_TO_TEST else ''}."
    )
    if len(sample) > 1:
        yield (
            "We checked what the typical values predict against participants' means in the main windows of the "
            f"schedule, and report any miss above {paradigm.stated(NOTABLE_DEGREES * paradigm.scale, 2)} that "
            "a t test finds at 5%, with Bonferroni's correction."
        )


def _means(comparison: Comparison) -> Iterator[str]:
    method, to = comparison.method, comparison.learners[0].to
    if plain := [f"“{model.title}”" for model in comparison.models if not model.learner.samples]:
        starts = counted(method["starts"], "starting point")
        yield f"We fitted {joined_with_and(plain)} to {to} by least squares, from {starts}."
    for each in (each for each in comparison.learners if each.model.learner.samples):
        yield (
            f"We fitted “{each.model.title}” to {to} by its own likelihood: the normal density of the data around a "
            f"run, averaged over {counted(int(each.fits[0].parameters['runs'] or 0), 'run')}. The search was "
            "differential evolution (Storn & Price 1997) on a lighter model and then a simplex (Nelder & Mead 1965) "
            "on the full one, with a fixed seed, and the likelihood that we report comes from another seed."
        )
    if any(fit.intervals for fit in comparison.fits):
        resamples = f"{method['bootstrap']:,} resamples of the participants"
        yield f"The 95% intervals come from {resamples} (Efron & Tibshirani 1993)."
    if any(fit.held_out is not None for fit in comparison.fits):
        yield f"Held-out errors come from {method['folds']} folds of the participants."
    if len(comparison.learners) > 1:
        yield "Learners are ranked by AIC (Akaike 1974), which for a fit of means is no test between them."
