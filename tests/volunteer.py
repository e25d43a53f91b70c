"""Doing the reaching task with the real mouse. All that it knows of a trial is what is on screen."""

import math
from itertools import pairwise

from selenium.webdriver import ActionChains, Keys

from driving import until

# Notes where the cursor is drawn, from the start, in the frame after each move. A hidden one is noted as null.
WATCH = """
const centre = (element) => (({x, y, width, height}) => [x + width / 2, y + height / 2])(element.getBoundingClientRect());
const task = document.querySelector('[data-testid=task]'), cursor = task.querySelector('[data-testid=task-cursor]');
const from = (element) => centre(element).map((at, axis) => (at - centre(task.querySelector('.task-field'))[axis]) * (axis ? -1 : 1));
Object.assign(window, {drawn: [], flashed: []});
addEventListener('mousemove', () => {
  if (task.dataset.phase !== 'go') return;
  requestAnimationFrame(() => drawn.push(cursor.checkVisibility({visibilityProperty: true}) ? from(cursor) : null));
}, true);
new MutationObserver((changes) => changes.forEach(({addedNodes}) => flashed.push(...[...addedNodes].map(from))))
  .observe(cursor.parentElement, {childList: true});
"""  # noqa: E501


def polar(point):
    """The length and the direction in degrees."""
    return math.hypot(*point), math.degrees(math.atan2(point[1], point[0]))


def wrapped(degrees):
    return (degrees + 180) % 360 - 180


class Volunteer:
    def __init__(self, tab):
        self.tab, self.told = tab, []
        self._firefox = tab.driver.name == "firefox"
        if not self._firefox:  # away from the idle pointer in the screen's corner; see SCREENLESS in task.js
            tab.driver.set_window_position(20, 20)

    @property
    def phase(self):
        return self.tab.js("return document.querySelector('[data-testid=task]')?.dataset.phase")

    @property
    def words(self):
        return self.tab.find("task").text

    def wait_for(self, *phases):
        return until(lambda: (phase := self.phase) in phases and phase, phases)

    def press(self, key):
        ActionChains(self.tab.driver).send_keys(key).perform()

    def start(self, number=None):
        self.wait_for("ready")
        if number is not None:
            self.tab.find("task-code").send_keys(str(number))
        self.tab.js(f"if (!window.drawn) {{ {WATCH} }}")
        chain = self._moving(self.tab.point("task-start")).click()
        chain.w3c_actions.pointer_action.move_to_location(*self._middle)
        chain.perform()
        self.wait_for("wait", "go", "pause", "done")
        return self

    def target(self):
        """The next target's direction, once any instructions are read; None at the end."""
        while (phase := self.wait_for("go", "pause", "done")) == "pause":
            self.told.append(self.words)
            self._moving(self._middle).send_keys(Keys.SPACE).perform()
            self.wait_for("wait", "go")
        return float(self.tab.find("task").get_attribute("data-target")) if phase == "go" else None

    @property
    def _middle(self):
        return tuple(self.tab.js("return [innerWidth >> 1, innerHeight >> 1]"))

    def _moving(self, *points):
        """A chain of actions that begins with moves to these pixels."""
        chain = ActionChains(self.tab.driver, duration=0)
        for point in points:
            chain.w3c_actions.pointer_action.move_to_location(*point)
            chain.w3c_actions.key_action.pause()
        return chain

    def reach(self, direction, shares=(0.3, 0.6, 1.2), slow=False):
        """Moves through these shares of a reach. Gives where the cursor was drawn after each, and where it flashed.

        The last move and the way back are sent together, so that no target can come between them.
        """
        (x, y), length = self._middle, self.tab.js("drawn.length = flashed.length = 0; return innerHeight / 4")
        along = (math.cos(math.radians(direction)), -math.sin(math.radians(direction)))
        points = [(0, 0), *(tuple(round(share * length * each) for each in along) for share in shares)]
        for count, (before, (dx, dy)) in enumerate(pairwise(points), 1):
            # Firefox puts a locked pointer back in the middle after every move.
            to = (x + dx - self._firefox * before[0], y + dy - self._firefox * before[1])
            self._moving(to, *[(x, y)] * (shares[count - 1] > 1)).pause(0.45 * slow).perform()
            self.tab.until(f"drawn.length >= {count}")
        return self.tab.js("return [drawn, flashed]")

    def learn(self, rate, retention=1.0, reaches=math.inf):
        """Reaches as a single-rate learner, from the errors on screen. Gives the hand angles that it meant."""
        state, hands = 0.0, []
        while len(hands) < reaches and (target := self.target()) is not None:
            hands.append(-state)
            (*_, end), _ = self.reach(target - state, (0.5, 1.2))
            state = retention * state + (rate * wrapped(polar(end)[1] - target) if end else 0)
        return hands

    def save(self, folder, button="task-save"):
        before = set(folder.glob("*.csv"))
        if not self._firefox:
            behaviour = {"behavior": "allow", "downloadPath": str(folder)}
            self.tab.driver.execute_cdp_cmd("Browser.setDownloadBehavior", behaviour)
        self.tab.find(button).click()
        return until(lambda: [path for path in set(folder.glob("*.csv")) - before if path.stat().st_size])[0]
