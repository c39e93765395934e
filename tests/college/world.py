"""What a college adds to `tests.web.world`."""

from tests.web.world import FIELDS, MARKED, SCRIPT

from milaan_store.checks.models import Check
from milaan_store.college.cases import refer
from milaan_store.corpus.models import Document, Opening
from milaan_store.db import transaction
from milaan_store.lti.models import LinkedAccount
from milaan_store.lti.platforms import register
from milaan_store.users.models import User


def with_college(api, world):
    """Needs the fixture `college`."""
    address = f"/api/v1/assignments/{world['assignment_id']}"
    collection = api.patch(address, json={"pool_course": MARKED}).json["collection_id"]
    with transaction() as session:
        colleague = User(name="colleague", is_officer=True)
        document = session.query(Document).filter_by(collection_id=collection).first()
        opening = Opening(document=document, asker=colleague)
        session.add(opening)
        session.flush()
        check = session.get(Check, world["check_id"])
        check.owner.department, check.owner.is_head = "Hindi", True
        case = refer(session, check, colleague.id, MARKED)
        # Every administrator sees it, so it holds no secret.
        typed = dict.fromkeys(("name", "client_id", "deployments"), f'">{SCRIPT}')
        typed |= dict.fromkeys(("issuer", "login_url", "token_url", "keys_url"), FIELDS["url"])
        account = LinkedAccount(platform=register(session, typed), subject=MARKED, user=check.owner)
        session.add(account)
    lti = {"platform_id": account.platform_id, "linked_account_id": account.id}
    return world | lti | {"opening_id": opening.id, "case_id": case.id}
