import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Tests run side by side, and busy processes with several threads each crawl.
os.environ.setdefault("OMP_NUM_THREADS", "1")
settings.register_profile(
    "seeded", derandomize=True, max_examples=120, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("CLAUSEWISE_DATA")
    if not folder or not Path(folder, "sharc").is_dir():
        pytest.skip("CLAUSEWISE_DATA does not name the folder with the real ShARC, GUM and reference files")
    return Path(folder).resolve()
