"""The Explore page."""

from dash import html

from reachlab.components.shell.page import Page

PAGE = Page("Explore", html.Div, {})
