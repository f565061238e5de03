import os
from uuid import uuid4

import pytest


@pytest.fixture(autouse=True)
def private_environment(monkeypatch, tmp_path_factory):
    """No test sees the user's own settings, or spools into the user's folder."""
    for name in list(os.environ):
        if name.startswith("EVENTSPIDER_") and not name.startswith("EVENTSPIDER_TEST_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("EVENTSPIDER_SPOOL_DIR", str(tmp_path_factory.getbasetemp() / "spool" / uuid4().hex))


def fail_if_skipped_in_ci(report):
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"CI must run every test. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return fail_if_skipped_in_ci((yield))
