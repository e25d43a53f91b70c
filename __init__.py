"""reachlab: build a motor-learning experiment, and see what each model predicts."""

import lazy_loader

# Each name in __init__.pyi is imported on first use, so that a simulation waits for neither matplotlib nor SciPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
