"""The Papers page."""

from dash import html

from reachlab.components.shell.page import Page

PAGE = Page("Papers", html.Div, {})
