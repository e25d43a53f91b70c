"""Talks: made in `scenes`, given in `presenting`, and sent through `api` as a `web_page` or a `pdf`."""
