"""Files, the cache and orchestration. Its interface is the `workflow` module and the `clausewise` command."""

__all__: list[str] = []
