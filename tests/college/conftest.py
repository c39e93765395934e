import pytest
from tests.college.lms import Lms, served


@pytest.fixture
def lms(app, client, college, monkeypatch):
    """Registered, and on another site than Milaan, which is served too."""
    monkeypatch.setenv("MILAAN_ALLOWED_NETWORKS", "127.0.0.1/32")
    with served(app, "127.0.0.1") as tool:
        monkeypatch.setenv("MILAAN_PUBLIC_URL", tool)
        platform = Lms(tool)
        with served(platform.app, "localhost") as platform.url:
            typed = platform.registration(admits_teachers="on")
            assert client.post("/members/platforms", data=typed).status_code == 303
            yield platform
