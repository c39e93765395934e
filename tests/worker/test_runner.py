import io
import shutil
from math import inf
from pathlib import Path

import pypdfium2
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import func, select
from tests.classes.room import OWN, Room, attached, moodle
from tests.texts import COMET, LOOM, RIVER

from milaan_engine.reading import read_bytes
from milaan_store.checks.models import Check
from milaan_store.checks.operations import CheckOptions, delete_checks, submit_file, submit_text
from milaan_store.checks.search import Search
from milaan_store.corpus.collections import delete_collection, ensure_collection
from milaan_store.corpus.documents import NewDocument, add_documents, remove_documents
from milaan_store.jobs.broker import celery_app, messages_in, send
from milaan_store.jobs.lanes import heads
from milaan_store.jobs.models import Priority
from milaan_store.newsroom.models import Intake
from milaan_store.uploads.models import Piece
from milaan_worker import runner
from milaan_worker.app import app
from milaan_worker.corpus_index import corpus_index
from milaan_worker.sweeper import Sweeper
from milaan_worker.tasks.checks import BATCH

FILES = Path(__file__).parents[1] / "files"


def deliver(lane):
    """As a worker does with its next message. Returns the job's id."""
    with celery_app().connection_for_read() as connection:
        message = connection.default_channel.basic_get(lane, no_ack=True)
    if message is None:
        return None
    (job_id,), *_ = message.payload
    app.tasks[message.headers["task"]](job_id)
    return job_id


def test_a_message_delivered_twice_does_the_work_once(session, admin, add):
    add(river=RIVER)
    check = submit_text(session, admin, "a", RIVER)
    session.commit()
    send(heads(session))
    assert deliver("interactive") == check.id
    session.refresh(check)
    finished_at = check.finished_at
    assert deliver("interactive") == check.id
    session.expire_all()
    assert (check.finished_at, check.attempts, len(check.matches)) == (finished_at, 1, 1)


def test_members_take_turns_in_a_lane(session, admin, member, monkeypatch):
    monkeypatch.setattr("milaan_worker.turns.TURN_SECONDS", 0)
    monkeypatch.setattr("milaan_worker.turns.LONG_SECONDS", inf)

    def submit(user, count):
        options = CheckOptions(Search([], may_find_nothing=True), priority=Priority.CLASS)
        made = [submit_text(session, user, "a", "नदी", options).id for _ in range(count)]
        session.commit()
        return made

    turn = BATCH.count
    first, second = submit(admin, 2 * turn + 1), submit(member, turn + 1)
    turns = [first[0], second[0], first[turn], second[turn], first[-1]]
    assert list(iter(lambda: deliver("bulk"), None)) == turns
    assert set(session.scalars(select(Check.status))) == {"done"}


def test_small_pieces_share_a_turn_while_another_member_waits(
    session, admin, member, zipped, monkeypatch
):
    monkeypatch.setattr("milaan_worker.turns.TURN_SECONDS", inf)
    monkeypatch.setattr("milaan_worker.uploads.ZIP_PIECE_ENTRIES", 1)
    submit_file(session, admin, "class.zip", zipped({f"{n}.txt": LOOM for n in range(12)}))
    session.commit()
    assert runner.run_next()
    other = submit_text(session, member, "thesis", RIVER, CheckOptions(priority=Priority.LONG))
    session.commit()
    assert deliver("bulk")
    session.refresh(other)
    assert (list(session.scalars(select(Piece.status))), other.status) == (["done"] * 12, "queued")


def test_a_wire_s_intake_gives_way_to_another_member(api, session, member, monkeypatch):
    monkeypatch.setattr("milaan_worker.attempt.TURN_SECONDS", 0)
    wire = f"/api/v1/newsrooms/{api.post('/api/v1/newsrooms', json={'name': 'a'}).json['id']}"
    api.post(f"{wire}/stories", json={"text": RIVER})
    submit_text(session, member, "thesis", RIVER, CheckOptions(priority=Priority.LONG))
    session.commit()
    intake = session.scalars(select(Intake)).one()
    runner.run(runner.take(Intake, intake.id)[1])
    session.refresh(intake)
    assert (intake.status, intake.attempts) == ("queued", 0)
    runner.run_waiting()
    assert not api.get(wire).json["busy"]


def test_a_chat_s_message_passes_the_api_s(session, admin, member):
    by_api = submit_text(session, admin, "a", RIVER)
    session.commit()
    chat = submit_text(session, member, "b", RIVER, CheckOptions(priority=Priority.INTERACTIVE))
    session.commit()
    assert [deliver("interactive") for _ in range(3)] == [chat.id, by_api.id, None]


def test_a_file_that_turns_out_long_leaves_the_interactive_lane(session, admin):
    check = submit_file(session, admin, "thesis.txt", io.BytesIO((RIVER * 200).encode()))
    session.commit()
    assert runner.run_next()
    assert [(head.id, head.lane) for head in heads(session)] == [(check.id, "bulk")]


def test_a_check_indexes_nothing_that_it_may_not_search(member, add, check):
    add(river=RIVER)
    add("private", member, comet=COMET)
    check(RIVER)
    assert len(corpus_index().index.keys()) == 1


def test_the_sweeper_sends_again_only_for_a_lost_message(session, admin, home):
    submit_text(session, admin, "a", RIVER)
    session.commit()
    sweeper = Sweeper(has_index=False)
    for _ in ("while it is there", "once it is lost"):
        sweeper.sweep()
        assert messages_in("interactive") == 1
        shutil.rmtree(home / "broker")


def test_a_damaged_message_does_not_stop_the_embedded_broker(session, admin, home):
    check = submit_text(session, admin, "a", RIVER)
    session.commit()
    (home / "broker" / "0.interactive.msg").write_text('{"bo')
    assert deliver("interactive") == check.id


def test_the_sweeper_erases_a_deleted_document_from_the_index(session, add, check, home):
    collection, _ = add(river=RIVER)
    check(LOOM)
    assert list(home.glob("index/**/*.npy"))
    delete_collection(session, collection)
    session.commit()
    Sweeper(has_index=True).sweep()
    assert not list(home.glob("index/**/*.npy"))


def test_a_job_that_is_deleted_under_its_worker_logs_no_error(session, admin, caplog):
    check = submit_file(session, admin, "a.txt", io.BytesIO(RIVER.encode()))
    session.commit()
    (attempt,) = runner.take(Check, check.id)[1]
    attempt.report("reading")
    delete_checks(session, [check.id])
    session.commit()
    runner.run([attempt])
    assert "ERROR" not in caplog.text


def test_a_job_that_breaks_our_code_fails_alone(session, admin, add, work, caplog):
    add(river=RIVER)
    broken, sound = (submit_text(session, admin, "a", RIVER) for _ in range(2))
    broken.search = {RIVER: "no such field"}
    work()
    assert (broken.status, broken.error_code, broken.attempts) == ("failed", "internal", 5)
    assert sound.status == "done"
    assert "TypeError" in caplog.text and "नर्मदा" not in caplog.text


def test_a_long_scan_is_read_in_pieces_and_a_chat_check_goes_between(session, admin, add, work):
    add(river=RIVER)
    scan, document, data = (
        pypdfium2.PdfDocument(FILES / "scan_noto.pdf"),
        pypdfium2.PdfDocument.new(),
        io.BytesIO(),
    )
    document.import_pages(scan, [0, 0, 0])
    document.save(data)
    data.seek(0)
    chat = CheckOptions(priority=Priority.INTERACTIVE)
    long = submit_file(session, admin, "scan.pdf", data, chat)
    session.commit()
    assert runner.run_next() and runner.run_next()
    short = submit_text(session, admin, "short", RIVER, chat)
    session.commit()
    while not short.is_finished:
        assert runner.run_next()
        session.expire_all()
    assert (short.status, long.stage, long.progress, long.total) == ("done", "reading", 1, 2)

    work()
    assert long.status == "done" and [page["ocr"] for page in long.content.pages] == [True] * 3
    pages = {long.content.text[page["start"] : page["end"]].strip() for page in long.content.pages}
    assert len(pages) == 1 and len(pages.pop()) > 500
    assert session.scalar(select(func.count()).select_from(Piece)) == 0


def test_the_small_files_of_a_zip_share_their_jobs(session, admin, zipped):
    files = {"large.txt": RIVER * 500} | {f"{number}.txt": LOOM for number in range(30)}
    submit_file(session, admin, "class.zip", zipped(files))
    session.commit()
    assert runner.run_next()
    pieces = session.scalars(select(Piece.description).order_by(Piece.id))
    assert [len(piece["entries"]) for piece in pieces] == [1, 25, 5]


def test_a_zip_read_in_pieces_equals_one_read_whole(session, admin, work):
    data = (FILES / "lms_export.zip").read_bytes()
    submit_file(session, admin, "class.zip", io.BytesIO(data))
    work()
    checks = session.scalars(select(Check).order_by(Check.id))
    assert [(c.name, c.content and (c.content.text, c.content.details)) for c in checks] == [
        (read.name, (read.text, read.metadata) if hasattr(read, "text") else None)
        for read in read_bytes("class.zip", data)
    ]


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([RIVER, COMET, None]))))
def test_the_index_follows_any_changes(session, admin, changes):
    collection = ensure_collection(session, admin)
    present = {}
    for name, text in changes[:8]:
        if text:
            (present[name],) = add_documents(
                session, collection, [NewDocument(name, text, origin=name)]
            )
        elif name in present:
            remove_documents(session, collection, [present.pop(name).document_id])
        session.commit()
        corpus_index().catch_up()
        assert set(corpus_index().index.keys()) == {added.key for added in present.values()}
    delete_collection(session, collection)
    session.commit()


def test_an_api_check_goes_ahead_of_a_class(api):
    room = Room(api)
    essays = moodle({f"Student {letter}": text for letter, text in zip("ABC", OWN, strict=False)})
    api.post(f"{room.url}/submissions", data={"file": attached({"class.zip": essays})})
    while len(room.rows()) < 3:
        assert runner.run_next()
    check = api.post("/api/v1/checks", json={"text": RIVER}).json["id"]
    while api.get(f"/api/v1/checks/{check}").json["status"] == "queued":
        assert runner.run_next()
    assert {room.check(row["student"])["status"] for row in room.rows()} == {"queued"}
