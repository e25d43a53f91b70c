"""The Fit page."""

from dash import html

from reachlab.components.shell.page import Page

PAGE = Page("Fit", html.Div, {})
