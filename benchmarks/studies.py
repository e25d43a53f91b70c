"""Studies of a given size."""

from reachlab import Block, Day, Group, Rest, Study
from reachlab.models.presets.preset import arm, wrist
from reachlab.models.study.tables import table_of


def study_of(groups: int, steps: int) -> Study:
    """Groups like Group 7, each with a counter-rotation of its own."""
    third = steps // 3

    def group(number: int) -> Group:
        sequence = (wrist(30, third), Rest(), arm(-30 + number, third), Day(), wrist(30, steps - 2 * third))
        return Group(name=f"Group {number + 1}", sequence=sequence)

    return Study(groups=tuple(map(group, range(groups))))


def tables_of(groups: int, steps: int) -> Study:
    """Groups with a table each, whose rotation differs on every step."""
    tables = (table_of(Block(effector="arm", rotation=0, steps=steps, jitter=8, seed=seed)) for seed in range(groups))
    return Study(groups=tuple(Group(name=f"Group {n}", sequence=(table,)) for n, table in enumerate(tables, 1)))
