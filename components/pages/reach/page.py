"""The One reach page."""

from dash import html

from reachlab.components.shell.page import Page

PAGE = Page("One reach", html.Div, {})
