"""Rule text to units. Exports load on first use, so only the pointer network brings in torch."""

import lazy_loader

from clausewise.clashes import check_clashes

check_clashes(__name__)

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
