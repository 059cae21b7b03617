import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from tide_book import chapters, root  # noqa: F401 (fixtures)

# Neither luck nor a busy machine may decide a test.
settings.register_profile(
    "steady", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("steady")


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory):
    """Let pandoc find this environment's bbi, and keep the user's cache out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        patch.setenv("BBI_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("SOURCE_DATE_EPOCH", "1700000000")  # Two builds must not straddle midnight.
        patch.setenv("FORCE_SOURCE_DATE", "1")
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """With BBI_NO_SKIPS set, as in CI, a missing tool is a failure."""
    report = yield
    if report.skipped and os.environ.get("BBI_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"skipped, and BBI_NO_SKIPS is set: {report.longrepr}"
    return report
