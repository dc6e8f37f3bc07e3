"""How a bundle records a user's reader, segmenter or labeling functions, which it never holds."""

from pathlib import Path

from clausewise.plugins import Plugin
from clausewise.source_code import module_code
from pipelines.engine.store.digests import Digests, digest_of

Part = Plugin | Path


def fingerprint(part: Part) -> dict[str, str]:
    """The part's name, and the hash of its code or content."""
    if isinstance(part, Plugin):
        code = {module.path: digest for module, digest in module_code(part.module).items()}
        return {"name": str(part), "hash": digest_of(code)}
    return {"name": part.name, "hash": Digests(None).content(part)}
