"""What is wrong with a machine, and whether it has been seen before.

The names in `__init__.pyi` are imported when first used, since only novelty needs scikit-learn.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
