"""Labels to trained readers. Exports load on first use."""

import lazy_loader

from clausewise.clashes import check_clashes

check_clashes(__name__)

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
