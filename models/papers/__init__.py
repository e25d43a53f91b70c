"""Papers: published claims and findings, put to any model. Those of Krakauer et al. 2006 are in `trials/claims.py`."""
