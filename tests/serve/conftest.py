import pytest

from tests.serve.live import live


@pytest.fixture(scope="package")
def service(make_service):
    return make_service(window=4096, max_new_tokens=12)


@pytest.fixture(scope="package")
def client(service):
    with live(service) as client:
        yield client


@pytest.fixture(scope="package")
def url(client):
    return str(client.base_url).rstrip("/")
