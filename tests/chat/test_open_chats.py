import urllib.request
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from milaan_store.base import now
from milaan_store.chat.models import Conversation, Subject, Turn
from milaan_store.checks.models import Check

CHATS = 50


def test_fifty_chats_in_mid_check_hold_no_server_thread(page, live, teacher):
    """If following a check held a thread, no answer would come while the check is waiting."""
    with live.session() as session:
        check = Check(owner_id=teacher.id, name="waiting", due_at=now() + timedelta(days=1))
        session.add(check)
        session.flush()
        chats = [
            Conversation(
                owner_id=teacher.id,
                turns=[Turn(request="check", subjects=[Subject(check_id=check.id)])],
            )
            for _ in range(CHATS)
        ]
        session.add_all(chats)
        session.commit()
    cookie = "; ".join(f"{c['name']}={c['value']}" for c in page.context.cookies())

    def get(path):
        request = urllib.request.Request(live.url + path, headers={"Cookie": cookie})
        with urllib.request.urlopen(request, timeout=60) as response:
            return response.read().decode()

    with ThreadPoolExecutor(CHATS + 1) as pool:
        polls = [pool.submit(get, f"/chat/{chat.id}/turns") for chat in chats]
        other = pool.submit(get, "/collections")
    assert "Collections" in other.result()
    assert all("data-pending" in poll.result() for poll in polls)
