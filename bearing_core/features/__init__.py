"""Windows, their features, and scaling and choosing among them.

The names in `__init__.pyi` are imported when first used, so that a worker which only measures
does not wait for scikit-learn.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
