import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Tests run side by side, and busy processes with several threads each crawl.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Or every command would compile our packages again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
settings.register_profile(
    "seeded", derandomize=True, max_examples=120, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def user_cache_folder(tmp_path_factory):
    """Tests neither read nor fill the cache of whoever runs them."""
    os.environ["CLAUSEWISE_CACHE"] = str(folder := tmp_path_factory.mktemp("user-cache"))
    return folder


@pytest.fixture(autouse=True)
def own_user_cache(tmp_path_factory, monkeypatch):
    """Or a test would be handed the segmenter that another had trained."""
    monkeypatch.setenv("CLAUSEWISE_CACHE", str(folder := tmp_path_factory.mktemp("user-cache")))
    return folder


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("CLAUSEWISE_DATA")
    if not folder or not Path(folder, "sharc").is_dir():
        pytest.skip("CLAUSEWISE_DATA does not name the folder with the real ShARC, GUM and reference files")
    return Path(folder).resolve()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share the smoke run go to one worker, so that it is built once."""
    for item in items:
        if "smoke_run" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("smoke"))


@pytest.fixture(scope="session")
def smoke_run(tmp_path_factory):
    """The folder of one FullPipeline run on the sample. Tests that would change its store take `smoke_store`."""
    from commands import luigi

    return luigi("FullPipeline", tmp_path_factory.mktemp("smoke") / "store", "--name", "smoke", fork=False)


@pytest.fixture
def smoke_store(smoke_run, tmp_path):
    return shutil.copytree(smoke_run.parents[1], tmp_path / "moved store", symlinks=True)


@pytest.fixture
def stored(tmp_path):
    """Unpacks what an earlier commit stored in this format, and returns the folder."""

    def unpack(version):
        archive = Path(__file__).with_name("fixtures") / "stored" / f"format-{version}.tar.xz"
        shutil.unpack_archive(archive, folder := tmp_path / f"format {version}", filter="data")
        return folder

    return unpack
