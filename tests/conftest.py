import gc
import os

import pytest

from tests.support.browser import chromium, new_page
from tests.support.club import Club
from tests.support.later_scenes import every_scene
from tests.support.postgres import Postgres, why_unavailable

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process that a test starts would compile all of Fieldpost


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skips_in_ci((yield))


def pytest_xdist_auto_num_workers():
    """One more than the cores, since a test of a server spends much of its time waiting."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_finish():
    """Or each full collection of garbage would walk every module and every test again."""
    gc.freeze()
    gc.set_threshold(20_000)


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


@pytest.fixture(scope="session")
def scenes(tmp_path_factory):
    """By name. Each reply to one starts from the scene as it was saved."""
    scenes = every_scene(tmp_path_factory.mktemp("scenes"))
    yield scenes
    for table in {scene.table for scene in scenes.values()}:
        table.close()


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running on the main thread, so it must end before a test starts its own."""
    with chromium() as running:
        yield running


@pytest.fixture
def open_page(browser):
    """Opens pages, as `new_page` does. A page's `faults` fail the test."""
    pages = []

    def open(*size, **options):
        pages.append(new_page(browser, *size, **options))
        return pages[-1]

    yield open
    for page in pages:
        page.context.close()
    assert not [fault for page in pages for fault in page.faults]
