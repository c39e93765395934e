"""Erases the documents that have outlived their collection's retention period."""

import logging
import time

from milaan_store.administration.retention import erase_some_expired
from milaan_store.audit.recording import Actor, act_as
from milaan_store.db import transaction

log = logging.getLogger(__name__)

# What is left goes in the next round.
LONGEST_SECONDS = 5


def erase_expired_documents() -> None:
    deadline = time.monotonic() + LONGEST_SECONDS
    while time.monotonic() < deadline:
        with transaction() as session:
            act_as(session, Actor("retention"))
            erased = erase_some_expired(session)
        if not erased:
            return
        log.info("Retention erased %d documents", erased)
