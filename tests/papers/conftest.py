import os

import pytest
from click.testing import CliRunner
from tests.papers.samples import write_data

from milaan_cli.main import milaan
from milaan_engine.scorers.names import parse_name
from milaan_engine.scorers.papers.loading import load_paper_scorer
from milaan_engine.scorers.papers.resources.layout import Layout
from milaan_engine.scorers.papers.resources.library import Library


@pytest.fixture(scope="package", autouse=True)
def _no_resources_of_the_developer():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("MILAAN_STANZA", raising=False)
        patch.delenv("MILAAN_WORDNET", raising=False)
        yield


@pytest.fixture(scope="package")
def papers():
    """Run `milaan papers` with a cache folder of the test's own."""

    def run(cache, *arguments, **options):
        arguments = ["papers", *map(os.fspath, arguments)]
        runner = CliRunner(env={"XDG_CACHE_HOME": str(cache)}, catch_exceptions=False)
        return runner.invoke(milaan, arguments, **options)

    return run


@pytest.fixture(scope="package")
def data(tmp_path_factory):
    return write_data(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="package")
def cache(tmp_path_factory, papers, data):
    """A cache folder after the real set-up, with a tiny stanza model trained on the spot."""
    folder = tmp_path_factory.mktemp("cache")
    result = papers(folder, "setup", "--accept-terms", "--data", data)
    assert result.stdout == "rules: ready\nclusters: ready\nsvm: ready\nbits: ready\n", (
        result.output
    )
    return folder


@pytest.fixture(scope="package")
def library(cache):
    return Library(Layout(cache / "milaan/papers"))


@pytest.fixture(scope="package")
def scorer(library):
    loaded = {}

    def load(name):
        if name not in loaded:
            loaded[name] = load_paper_scorer(parse_name(name), library)
        return loaded[name]

    return load
