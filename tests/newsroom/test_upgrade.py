"""Stories and feeds that release 0.1.0 stored."""

import lzma

import pytest
from sqlalchemy import delete, select, update
from tests.newsroom import stories as s
from tests.newsroom.feeds import rss, summaries
from tests.newsroom.test_commands import run
from tests.newsroom.test_feeds import add_feed, poll
from tests.operations.keep_release import RELEASES
from tests.servers import on_both_databases

from milaan_store import db
from milaan_store.checks.models import Check, StoredMatch
from milaan_store.corpus.models import Document
from milaan_store.db import transaction
from milaan_store.newsroom.desk import set_desk
from milaan_store.newsroom.models import IN_TIME, Candidate, FeedEntry, Story
from milaan_worker.runner import run_waiting


@pytest.fixture
def kept(home):
    (home / "milaan.db").write_bytes(lzma.decompress((RELEASES / "0.1.0.db.xz").read_bytes()))
    run("migrate")
    yield
    db.engine().dispose()


def test_they_are_placed_again_and_only_a_report_that_counted_a_later_one_is_made_again(kept):
    places = select(Story.id, Story.cluster_id, Story.kind).order_by(*IN_TIME)
    reports = select(Check.similarity, Check.finished_at).join(Story).order_by(*IN_TIME)
    with transaction() as session:
        before, (first, second) = session.execute(places).all(), session.execute(reports).all()
        set_desk(session, session.scalars(select(Story)).first().document.collection, ["ours"])
    run_waiting()
    with transaction() as session:
        assert session.execute(places).all() == before
        assert session.scalars(select(Candidate.shares_text)).all() == [True]
        again, same = session.execute(reports).all()
        assert same == second and again.finished_at > first.finished_at
        original, copy = session.scalars(select(Story).order_by(*IN_TIME))
        assert copy.key not in {match.source for match in original.check.matches}


def test_a_report_that_lacks_an_earlier_story_is_made_again(kept):
    with transaction() as session:
        copy = session.scalars(select(Story).filter_by(kind="duplicate")).one()
        session.execute(delete(StoredMatch).filter_by(check_id=copy.check_id))
        set_desk(session, copy.document.collection, ["ours"])
    run_waiting()
    with transaction() as session:
        copy = session.get(Story, copy.id)
        assert copy.source.key in {match.source for match in copy.check.matches}


@pytest.mark.parametrize("id_", ["urn:kosi:1042", "2027/01/77", "story-88"])
def test_an_id_updates_its_story_and_not_another_outlets(desk, session, id_):
    (old,) = desk.add(s.record(id_, s.MANGOES, "Kosi", None))
    session.execute(update(Document).values(identity=None))
    session.commit()
    assert desk.add(s.record(id_, s.HOCKEY, "Sandhya", None)) != [old]
    assert desk.add(s.record(id_, s.LIBRARY, "Kosi", None)) == [old]


def forget_the_ties(session):
    """That release stored the digest which is an entry's `version` today, and nothing else."""
    session.execute(update(Document).values(identity=None))
    for entry in session.execute(delete(FeedEntry).returning(*FeedEntry.__table__.columns)).all():
        session.add(FeedEntry(collection_id=entry.collection_id, identity=entry.version))
    session.commit()


@on_both_databases
@pytest.mark.parametrize("has_guids", [True, False])
def test_a_changed_entry_is_not_doubled_or_revived(desk, site, api, session, has_guids):
    def serve(*texts):
        items = list(enumerate(texts))
        plain = summaries(*((f"/{n}", f"ख़बर {n}", text) for n, text in items))
        site.pages = {"/rss": rss(*items) if has_guids else plain}

    serve(s.MANGOES, s.HOCKEY)
    feed = add_feed(desk, f"{site.url}/rss")
    kept, deleted = sorted(desk.stories().values(), key=lambda story: story["headline"])
    api.delete(f"/api/v1/documents/{deleted['id']}")
    forget_the_ties(session)
    poll(desk, feed)
    assert [one["check_id"] for one in desk.stories().values()] == [kept["check_id"]]
    serve(s.LIBRARY, f"{s.HOCKEY} {s.MANGOES}")
    poll(desk, feed)
    assert [one["id"] for one in desk.stories().values()] == [kept["id"]]
    assert api.get(f"/api/v1/stories/{kept['id']}").json["text"] == s.LIBRARY
