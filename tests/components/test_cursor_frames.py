"""What the page shows at the cursor, wherever the cursor is."""

import pytest

import reachlab
from reachlab.components.pages.workbench.why import frames
from reachlab.components.runtime.session import Session
from reachlab.models.study.edits.places import put


@pytest.mark.parametrize(("first", "last"), [(-80, -70), (-66, -40), (-45, -34), (-35, 2), (-3, 0), (30, 40), (50, 60)])
@pytest.mark.parametrize("selected", ["Group 1", "Group 7"])
def test_groups_aligned_at_their_last_block_have_values_only_where_they_have_steps(first, last, selected):
    study = put(reachlab.load("krakauer-2006"), ("view", "group"), selected)
    study = put(put(study, ("view", "panels"), ["error", "hand", "posterior"]), ("view", "readout"), "cursor")
    found = frames({"n": 1, "first": first, "last": last}, Session.of(study).to_store())["frames"]

    expected = {position: {} for position in range(first, last + 1)}
    for index, group in enumerate(study.groups):
        errors = reachlab.simulate(study.stepped(group))["error"]
        for position, error in enumerate(errors, 1 - group.steps + group.sequence[-1].steps):
            expected.get(position, {})[f"group {index}"] = f"{error:.1f}°".replace("-", "−")
    for position, wanted in expected.items():
        frame = found[str(position)]
        assert {key: value for key, value in frame["values"].items() if key.startswith("group ")} == wanted
        assert ("<h3>Step" in frame["html"]) == (f"group {study.groups.index(study.selected_group)}" in wanted)
