"""How a bundle records a user's segmenter or labeling functions, which it never holds."""

from pathlib import Path

from pipelines.plugins import Plugin
from pipelines.store.code import user_code
from pipelines.store.digests import Digests, digest_of

Part = Plugin | Path


def fingerprint(part: Part) -> dict[str, str]:
    digests = Digests(None)
    if isinstance(part, Plugin):
        return {"name": str(part), "hash": digest_of(user_code(part.file, part.root, digests))}
    return {"name": part.name, "hash": digests.content(part)}
