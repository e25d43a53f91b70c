import pytest

import reachlab
from reachlab.components.cli import main
from reachlab.models.plan.design import search
from reachlab.models.plan.result import SampleSize
from reachlab.models.study import files

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(search, "_ROUNDS", ((8, 100),))


def test_the_command_writes_pythons_design_as_a_studys_first_group(tmp_path, capsys):
    line = "design --model two_rate --model single_rate --steps 50 --max-rotation 22,5 --allow rotation,clamp --seed 3"
    main([*line.split(), "--no-power", "-o", str(path := tmp_path / "study.json")])
    found = reachlab.design(
        ["two_rate", "single_rate"], steps=50, max_rotation=22.5, allow=["rotation", "clamp"], seed=3
    )
    assert reachlab.load(path).groups[0] == found.group
    assert found.headline in capsys.readouterr().err


def test_it_improves_on_marked_blocks_of_a_studys_lane_and_gives_the_participants(capsys, monkeypatch):
    def needed(lane, models, people, *_):
        return [SampleSize(n, n, n) for n in ([6, None] if lane.name == "Abrupt" else [7, round(people.noise)])]

    monkeypatch.setattr("reachlab.models.plan.fitted.participants_needed", needed)
    line = "design gradual-abrupt --group Abrupt --model two_rate --model single_rate --change 3,4"
    main(line.split())
    printed = capsys.readouterr()
    designed, earlier = files.read(printed.out.encode()).groups
    assert designed.sequence[:2] == earlier.sequence[:2]
    assert designed.sequence[2:] != earlier.sequence[2:]
    assert "The design needs 7 participants for 80% power, where “Abrupt” needs over 200." in printed.err
    assert "Two rates is true, 80% power takes 7 participants on the design, and 6 on “Abrupt”" in printed.err
    assert "Single rate is true, 80% power takes 3 participants on the design, and over 200 on" in printed.err


def test_its_figure_holds_the_design(tmp_path):
    line = "design --model two_rate --model single_rate --steps 30 --no-power"
    main([*line.split(), "-o", str(path := tmp_path / "design.svg")])
    assert "Single rate, refitted" in path.read_text(encoding="utf-8")
    assert reachlab.load(path).groups[0] == reachlab.design(["two_rate", "single_rate"], steps=30).group
