"""Downloads the public data sets, with a progress bar and a checksum."""

import hashlib
import http.client
import os
import shutil
import urllib.request
from pathlib import Path

from tqdm import tqdm

from clausewise.errors import ClausewiseError
from pipelines.formats.sources import open_zip, unpacking

MIRROR_VARIABLE = "CLAUSEWISE_MIRROR"


def download(url: str, checksum: str, folder: Path, option: str) -> Path:
    """Fetch `url` into `folder`. `checksum` is `sha256:…`, `git:…` or empty; `option` passes a local copy."""
    name = url.rpartition("/")[2]
    if mirror := os.environ.get(MIRROR_VARIABLE):
        url = f"{mirror.rstrip('/')}/{name}"
    advice = f"Try again, or download it yourself and pass {option} PATH."
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f".{name}.partial"
    try:
        with partial.open("wb") as file:
            try:
                with urllib.request.urlopen(url, timeout=60) as response:
                    size = int(response.headers["Content-Length"] or 0) or None
                    with tqdm.wrapattr(response, "read", total=size, desc=name) as counted:
                        shutil.copyfileobj(counted, file)
            except (OSError, ValueError, http.client.HTTPException) as error:
                raise ClausewiseError(f"Could not download {url} ({error}). {advice}") from error
            if size is not None and file.tell() < size:
                raise ClausewiseError(f"The download of {url} broke off at {file.tell():,} of {size:,} bytes. {advice}")
        found = _checksum(partial, checksum.partition(":")[0])
        if checksum and found != checksum:
            raise ClausewiseError(f"{url} has the checksum {found}, and {checksum} was expected. {advice}")
        if not checksum and name.endswith(".zip") and not _is_usable_zip(partial):
            raise ClausewiseError(f"{url} did not give a usable zip. It may be an error page, or damaged. {advice}")
        return partial.replace(folder / name)
    finally:
        partial.unlink(missing_ok=True)


def _is_usable_zip(path: Path) -> bool:
    """Whether the file is a zip that has members, each of which can be unpacked and matches its own CRC."""
    try:
        with unpacking(path.name), open_zip(path, path.name) as archive:
            return bool(archive.namelist()) and archive.testzip() is None
    except (ClausewiseError, OSError, ValueError):
        return False


def _checksum(path: Path, kind: str) -> str:
    digest = hashlib.sha1(b"blob %d\0" % path.stat().st_size) if kind == "git" else hashlib.sha256()
    with path.open("rb") as file:
        return f"{kind}:{hashlib.file_digest(file, lambda: digest).hexdigest()}"
