"""One reach: the observer of Vetter & Wolpert 2000 within single movements, beside its rival accounts."""
