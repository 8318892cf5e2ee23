import pytest

from tests.support.setup_pages import Organiser, mail_provider


@pytest.fixture
def organiser(tmp_path):
    with Organiser(tmp_path) as someone:
        yield someone


@pytest.fixture(scope="package")
def _provider():
    with mail_provider() as provider:
        yield provider


@pytest.fixture
def provider(_provider):
    _provider.messages.clear()
    _provider.relent()
    return _provider
