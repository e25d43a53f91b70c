"""Which colour and which dash each group and each model has. Colour goes to what is being compared."""

from reachlab.components.figures.description import Style
from reachlab.models.study.looks import dashes_of, experiments_of, hues_of, is_hidden
from reachlab.models.study.study import Study

FEW_GROUPS = 8
"""Of more groups than this, each also gets a small plot of its own."""


class Compared:
    """With several groups, a colour is a group and a dash is a model. With one, a colour is a model."""

    def __init__(self, study: Study) -> None:
        self.hues, self.numbers = hues_of(study), dashes_of(study)
        names, labels = [], []
        for experiment in experiments_of(study):
            groups = [g.name for g in experiment.groups if g.name not in study.view.hidden_groups and g.steps]
            models = [model.label for model in experiment.models if not is_hidden(study.view, model.label)]
            if groups and models:
                names += groups
                labels += models
        self.groups, self.models = list(dict.fromkeys(names)), list(dict.fromkeys(labels))
        """Those that have a curve, ghosts included."""
        self.of_groups = len(self.groups) > 1
        self.crowded = len(self.groups) > FEW_GROUPS
        """Whether there are too many groups for colour alone to tell them apart."""
        lone = self.groups[0] if self.groups else study.selected_group and study.selected_group.name
        self._first_hue = self.hues[lone] if lone else 0

    def curve(self, name: str, label: str) -> Style:
        """The look of one group under one model."""
        return Style(self.hues[name], self.model(label).variant) if self.of_groups else self.model(label)

    def model(self, label: str) -> Style:
        """The look of a model in a legend. The first has its lone group's colour, so an overlay leaves it as it is."""
        if not self.of_groups:
            return Style(self._first_hue + self.numbers[label])
        solid = self.models == [label] or self.numbers[label] == min(self.numbers.values())
        return Style(None, 0 if solid else self.numbers[label])


def hue_of(study: Study, name: str) -> int | None:
    return hues_of(study).get(name)


def lane_hue(study: Study, name: str) -> int | None:
    """The colour of a group's lane: none while colour tells the models apart."""
    if not any(dashes_of(study).values()):
        return hue_of(study, name)
    compared = Compared(study)
    by_model = compared.groups == [name] and any(compared.numbers[label] for label in compared.models)
    return None if by_model else compared.hues.get(name)
