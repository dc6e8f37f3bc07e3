"""The `clausewise` command, for what is not a pipeline."""

from pipelines.cli.main import main

__all__ = ["main"]
