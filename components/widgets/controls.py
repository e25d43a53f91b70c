"""Buttons, boxes and menus: the browser's own controls, each naming the gesture that it makes."""

from collections.abc import Mapping
from typing import Any, Literal

from reachlab.components import html
from reachlab.components.runtime.gestures import Gesture, on
from reachlab.components.widgets.native import Field

Kind = Literal["plain", "primary", "quiet", "nav", "menu-item"]


def attributes(name: str | None = None, **aria: Any) -> dict[str, Any]:
    """A test id and ARIA attributes, leaving out those that are None."""
    given = {"data-testid": name} | {f"aria-{key}": value for key, value in aria.items()}
    return {key: str(v).lower() if isinstance(v, bool) else v for key, v in given.items() if v is not None}


def icon(name: str) -> html.I:
    """One of the pictures in assets/icons.css."""
    return html.I(className=f"icon {name}")


def button(
    label: Any,
    gesture: Gesture,
    tip: str | None = None,
    *,
    kind: Kind = "plain",
    pressed: bool | None = None,
    disabled: bool = False,
    name: str | None = None,
) -> html.Button:
    extra = on(click=gesture) | attributes(name, pressed=pressed)
    return html.Button(label, className=kind, title=tip, disabled=disabled, **extra)


def icon_button(
    picture: str, tip: str, gesture: Gesture, *, disabled: bool = False, name: str | None = None
) -> html.Button:
    extra = on(click=gesture) | attributes(name, label=tip)
    return html.Button(className=f"quiet icon-button {picture}", title=tip, disabled=disabled, **extra)


def file_button(label: str, kind: Kind = "plain", name: str = "open") -> html.Label:
    """Chooses files, which then go the way of those dropped on the page."""
    chooser = Field(type="file", multiple=True, className="unseen", **attributes(name))
    return html.Label([label, chooser], className=f"button {kind}")


def text_box(
    value: object,
    gesture: Gesture,
    label: str,
    *,
    placeholder: str = "",
    name: str | None = None,
    focused: bool = False,
) -> Field:
    """Sends what was typed as `value`, on Enter or on leaving. A number is shown without noise.

    A `focused` box takes the focus when it first appears.
    """
    numeric = not isinstance(value, str)
    text = "" if value is None else f"{value:.10g}".replace("e-0", "e-") if numeric else value
    extra = on(change=gesture) | attributes(name, label=label)
    extra |= {"autoFocus": True} if focused else {}
    kind = "number" if numeric else "text"
    return Field(type="text", value=text, className=kind, placeholder=placeholder, title=label, **extra)


def checkbox(label: Any, checked: bool, gesture: Gesture, tip: str | None = None, name: str | None = None) -> Any:
    """Sends true or false as `value`."""
    box = Field(type="checkbox", value=checked, **on(change=gesture), **attributes(name))
    return html.Label([box, label], className="check", title=tip)


def select(options: Mapping[str, str], value: str | None, gesture: Gesture, label: str, name: str | None = None) -> Any:
    """Sends the chosen key of `options` as `value`."""
    extra = on(change=gesture) | attributes(name, label=label)
    return Field(options=list(options.items()), value=value, title=label, **extra)


def choice(options: Mapping[Any, Any], value: Any, gesture: Gesture, label: str, name: str | None = None) -> Any:
    """A few options side by side; sends the chosen key as `value`."""
    buttons = [
        button(text, gesture | {"value": key}, pressed=key == value, name=name and f"{name}-{key}")
        for key, text in options.items()
    ]
    return html.Div(buttons, className="choice", role="group", title=label, **attributes(label=label))


def menu(label: Any, content: Any, name: str, tip: str | None = None) -> html.Details:
    """Its `name` is also its key, so that it stays open while its neighbours come and go."""
    summary = html.Summary(label, className="button quiet", title=tip, **attributes(name))
    return html.Details([summary, html.Div(content, className="sheet")], className="menu", key=name)


def menu_item(label: str, gesture: Gesture, detail: str | None = None, name: str | None = None) -> html.Button:
    return button([label, html.Small(detail)] if detail else label, gesture, kind="menu-item", name=name)
