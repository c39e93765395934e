"""A real check, in which each scorer judges what the search finds."""

import pytest
from tests.papers.samples import TEXT
from tests.texts import CHESS, COMET, LOOM, RIVER
from tests.web.work import checked, new_collection

from milaan_engine.check import Scope, check
from milaan_engine.model.setup import ensure_model
from milaan_engine.scorers.papers.resources.layout import SCORERS
from milaan_engine.search.analysis import analyse
from milaan_engine.search.index import Index

SOURCES = {1: f"{RIVER} {TEXT['book']}", 2: LOOM, 3: COMET}


@pytest.fixture(scope="module")
def scope():
    index = Index(None)
    index.add(zip(SOURCES, analyse(list(SOURCES.values())), strict=True))
    return Scope(index, index.keys())


@pytest.mark.parametrize("name", SCORERS)
def test_a_reworded_sentence_is_a_match_with_the_scorers_links(scorer, scope, name):
    text = f"{CHESS} {TEXT['book_reworded']}"
    (findings,) = check([text], [[scope]], lambda keys: SOURCES, scorer(name))
    (match,) = findings.matches
    (own,) = scorer(name).compare([(TEXT["book_reworded"], TEXT["book"])])
    assert (match.source, match.kind, match.score) == (1, "reworded", own.score)
    assert match.start > len(CHESS)
    words = {(text[slice(*link.a)], SOURCES[1][slice(*link.b)]) for link in match.links}
    assert ("शहर", "शहर") in words


def test_the_api_and_a_collection_choose_the_scorer(api, client, cache, scorer, monkeypatch):
    # The default model stays where it is; only the papers' resources are the test's own.
    monkeypatch.setenv("MILAAN_MODEL", str(ensure_model()))
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    collection, _ = new_collection(api, documents={"book": TEXT["book"]})
    api.patch(f"/api/v1/collections/{collection}", json={"scorer": "rules"})
    for name, choice in (("bits", {"scorer": "bits"}), ("rules", {"collection_ids": [collection]})):
        done = checked(api, TEXT["book_reworded"], **choice)
        (own,) = scorer(name).compare([(TEXT["book_reworded"], TEXT["book"])])
        assert [match["score"] for match in done["report"]["matches"]] == [own.score]
        assert f"Judged by the scorer {name}" in client.get(f"/reports/{done['id']}").text
