import os

import pytest

from tests.support.club import Club
from tests.support.postgres import Postgres, why_unavailable


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skips_in_ci((yield))


def _no_skips_in_ci(report):
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped in CI. {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session")
def postgres():
    if reason := why_unavailable():
        pytest.skip(reason)
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    """The top of a settings file, for an empty database of each kind."""
    return "" if request.param == "sqlite" else f'database = "{request.getfixturevalue("postgres").new_database()}"\n'


@pytest.fixture
def make_club(tmp_path):
    """Makes clubs, each in a home of its own, and closes them afterwards."""
    clubs = []

    def make(settings="", **options):
        clubs.append(Club(tmp_path / f"home{len(clubs)}", settings, **options))
        return clubs[-1]

    yield make
    for club in clubs:
        club.close()


@pytest.fixture
def club(make_club):
    return make_club()
