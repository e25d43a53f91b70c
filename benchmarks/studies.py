"""Studies of a given size."""

from reachlab import Day, Group, Rest, Study
from reachlab.models.presets.preset import arm, wrist


def study_of(groups: int, steps: int) -> Study:
    """Groups like Group 7, each with a counter-rotation of its own."""
    third = steps // 3

    def group(number: int) -> Group:
        sequence = (wrist(30, third), Rest(), arm(-30 + number, third), Day(), wrist(30, steps - 2 * third))
        return Group(name=f"Group {number + 1}", sequence=sequence)

    return Study(groups=tuple(map(group, range(groups))))
