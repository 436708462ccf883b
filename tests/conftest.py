import os

import pytest
from hypothesis import settings

from sheetfit.hosts.excel.addin import build_addin

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where everything should have been installed, a skip hides a hole."""
    report = yield
    if report.skipped and os.environ.get("SHEETFIT_FORBID_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Not allowed to skip: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def addin(tmp_path_factory):
    path = tmp_path_factory.mktemp("addin") / "SheetFit.xlam"
    path.write_bytes(build_addin())
    return path
