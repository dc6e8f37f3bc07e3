"""Files, the cache and orchestration. Its interface is the `workflow` module and the `clausewise` command."""

from clausewise.clashes import check_clashes

check_clashes(__name__)

__all__: list[str] = []
