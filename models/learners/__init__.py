"""The registry of learners. A new one is a file in this folder and an entry here."""

from reachlab.models.learners import coin, delta, gated, kalman, single_rate, two_rate

LEARNERS = {module.LEARNER.name: module.LEARNER for module in (kalman, delta, gated, single_rate, two_rate, coin)}
