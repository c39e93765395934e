"""Clusters are kept from given relations, with no text compared."""

import random
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import combinations

import pytest
from sqlalchemy import event, select, update
from tests.servers import on_both_databases

from milaan_engine.stories.clusters import Tie, arrange
from milaan_engine.stories.kinds import Coverage, Relation
from milaan_store.corpus.documents import NewDocument, add_documents, remove_documents
from milaan_store.newsroom.clustering import orphans, recluster, relate_story
from milaan_store.newsroom.describing import describe
from milaan_store.newsroom.models import Story
from milaan_store.newsroom.operations import ensure_newsroom

MORNING = datetime(2024, 3, 9, tzinfo=UTC)


def add(session, admin, name, minutes):
    """Returns the stories' ids, the earliest first."""
    documents = [
        NewDocument(str(n), "नदी बहती है।", {"published": str(MORNING + timedelta(minutes=n))})
        for n in minutes
    ]
    added = add_documents(session, ensure_newsroom(session, admin, name), documents)
    describe(session, [each.document_id for each in added])
    return [each.document_id for each in sorted(added, key=lambda each: int(each.name))]


def relation(kind, percent=90):
    coverage = Coverage(100, percent, percent, percent, 5)
    return Relation(kind, coverage, coverage)


def assert_arranged(session, ids, known):
    places = arrange(Tie(*two, r.kind, r.later.share) for two, r in known.items() if r)
    columns = Story.cluster_id, Story.source_id, Story.kind
    rows = session.execute(select(*columns).where(Story.id.in_(ids)).order_by(Story.published_at))
    for rank, row in enumerate(rows):
        expected = ids[rank], None, None
        if (place := places.get(rank)) and (tie := place.tie):
            expected = ids[place.first], ids[tie.earlier + tie.later - rank], tie.kind
        assert tuple(row) == expected


@on_both_databases
def test_placing_one_story_after_another_gives_what_arranging_them_all_gives(session, admin):
    """Stories come in any order. Now and then a pair is revised, or families are not yet known."""
    for seed in range(12):
        chance = random.Random(seed)
        ids, known = add(session, admin, f"desk {seed}", chance.sample(range(14), 14)), {}
        for story in chance.sample(range(14), 14):
            twos = [two for two in combinations(range(14), 2) if story in two]
            found = {}
            for two in chance.sample(twos, chance.randrange(3)):
                kind = chance.choice(["duplicate", "rewrite", "partial", "partial", "partial"])
                found[two] = relation(kind, chance.choice([70, 90]))
            if chance.random() < 0.1:
                found |= {two: None for two in twos if two in known}
            if chance.random() < 0.03:
                session.execute(update(Story).values(family_id=None))
            relate_story(session, ids[story], {(ids[a], ids[b]): r for (a, b), r in found.items()})
            known |= found
            assert_arranged(session, ids, known)


@on_both_databases
def test_deleting_the_only_link_between_two_groups_parts_them(session, admin):
    first, second, copy, link = add(session, admin, "desk", range(4))
    relate_story(session, copy, {(second, copy): relation("duplicate")})
    relate_story(session, link, {(one, link): relation("rewrite") for one in (first, second)})
    assert session.get_one(Story, copy).cluster_id == first
    newsroom = ensure_newsroom(session, admin, "desk")
    remove_documents(session, newsroom, [link])
    recluster(session, orphans(session, newsroom.id))
    assert_arranged(session, [first, second, copy], {(1, 2): relation("duplicate")})


@contextmanager
def counting_stories_read():
    read = []

    def note(story, *_):
        read.append(story.id)

    event.listen(Story, "load", note)
    yield read
    event.remove(Story, "load", note)


@pytest.fixture
def large_cluster(session, admin):
    """Forty copies of the first story, and one story that is still to be placed."""
    ids = add(session, admin, "desk", range(42))
    relate_story(session, ids[0], {(ids[0], copy): relation("duplicate") for copy in ids[1:-1]})
    session.commit()
    session.expunge_all()
    return ids


def test_joining_a_large_cluster_reads_only_the_partners_and_their_head(session, large_cluster):
    first, *_, partner, new = large_cluster
    with counting_stories_read() as read:
        (duplicate,) = relate_story(session, new, {(partner, new): relation("duplicate")})
    assert (duplicate.id, duplicate.cluster_id, duplicate.source_id) == (new, first, partner)
    assert set(read) == {first, partner, new}


@on_both_databases
def test_the_page_of_clusters_reads_only_the_stories_that_it_shows(client, session, large_cluster):
    newsroom = session.get_one(Story, large_cluster[0]).collection_id
    with counting_stories_read() as read:
        page = client.get(f"/newsrooms/{newsroom}/clusters").text
    assert "And 33 more." in page
    assert set(read) == set(large_cluster[:8])
