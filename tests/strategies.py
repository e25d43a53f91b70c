"""Random studies for property tests."""

from hypothesis import strategies as st

from reachlab import Block, Day, Flash, Group, Repeat, Rest, Study, Table
from reachlab.models.study.conditions import CONDITIONS

degrees = st.floats(-180, 180)
names = st.text(st.characters(exclude_categories=["C", "Z"]), min_size=1, max_size=12)
_designs = st.fixed_dictionaries(
    {},
    optional={
        "targets": st.lists(st.sampled_from([0, 45, -90, 180]), min_size=1, max_size=3),
        "shuffle": st.booleans(),
        "cue": st.integers(0, 2),
        "aim": st.booleans(),
        "probe_every": st.integers(2, 4),
        "jitter": st.floats(0, 10),
        "walk": st.floats(0, 3),
        "stay": st.floats(0, 1),
        "seed": st.integers(0, 9),
    },
)


@st.composite
def blocks(draw):
    feedback = draw(st.sampled_from(["full", "none", "flashes", "clamp"]))
    return Block(
        effector=draw(st.sampled_from(["wrist", "arm"])),
        rotation=draw(degrees),
        rotation_to=draw(st.none() | degrees),
        steps=draw(st.integers(1, 12)),
        feedback=feedback,
        clamp=draw(degrees) if feedback == "clamp" else 0,
        flashes=draw(st.lists(st.builds(Flash, at_cm=st.floats(0, 25)), max_size=3)) if feedback == "flashes" else (),
        **draw(st.just({}) | _designs),
    )


@st.composite
def tables(draw):
    rows = draw(st.lists(blocks(), min_size=1, max_size=4))
    columns = {key: [getattr(row, key) for row in rows] for key in CONDITIONS if key != "target"}
    return Table.of(columns | {"target": [row.targets[0] for row in rows]})


_plain = blocks() | tables() | st.just(Day()) | st.builds(Rest, minutes=st.floats(0, 60))
_repeats = st.builds(
    Repeat, times=st.integers(1, 3), shuffle=st.booleans(), sequence=st.lists(_plain, min_size=1, max_size=3)
)


def groups():
    return st.builds(Group, name=names, sequence=st.lists(_plain | _repeats, max_size=5))


def studies():
    return st.builds(Study, groups=st.lists(groups(), max_size=3, unique_by=lambda group: group.name))
