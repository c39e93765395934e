"""Makes one check of each text and file, however often it is sent."""

import hashlib
from collections.abc import Sequence
from functools import partial
from uuid import uuid4

import regex
from werkzeug.datastructures import FileStorage

from milaan_store.chat.follow_ups import check_again, join_group
from milaan_store.chat.models import Conversation
from milaan_store.checks.models import Check
from milaan_store.checks.operations import CheckOptions, checks_of_upload, submit_file, submit_text
from milaan_store.checks.search import Search
from milaan_store.jobs.lanes import priority_of_batch
from milaan_store.jobs.models import Priority
from milaan_web.chat.subjects import documents_of
from milaan_web.context import db, me

_OPENING = regex.compile(r"\S{1,40}(?:[^\S\n]+\S{1,40}){0,5}")


def submit(
    conversation: Conversation, texts: Sequence[str], files: Sequence[FileStorage]
) -> tuple[list[Check], int]:
    """The checks, and how many of the files were repeats.

    What is sent together is also checked against one another. A file is a repeat only with the
    same name and bytes: under two names it is two students', and a pasted text has no name.
    """
    by_digest = {_digest(file): file for file in files}
    earlier = {
        check.request_digest: check
        for check in documents_of(conversation)
        if check.request_digest in by_digest and (check.content or not check.is_finished)
    }
    count, only = len(texts) + len(by_digest), conversation.collection_id
    options = CheckOptions(
        Search([only] if only else None),
        priority=priority_of_batch(Priority.INTERACTIVE, count),
        group=str(uuid4()) if count > 1 else None,
    )
    checks = [submit_text(db(), me(), _name_for(text), text, options) for text in texts]
    for digest, file in by_digest.items():
        check = earlier.get(digest) or submit_file(
            db(), me(), file.filename or "", file.stream, options
        )
        check.request_digest = digest
        checks.append(check)
    again = [one for check in earlier.values() for one in checks_of_upload(db(), check)]
    if again and count > 1:
        again = join_group(db(), [*checks, *again])
    # The corpus may have grown since.
    check_again(
        db(), me(), again, dict.fromkeys((c.id for c in again), options.search.collection_ids)
    )
    return checks, len(files) - len(by_digest) + len(earlier)


def _digest(file: FileStorage) -> str:
    digest = hashlib.blake2b(repr(file.filename).encode(), digest_size=16)
    for part in iter(partial(file.stream.read, 2**20), b""):
        digest.update(part)
    file.stream.seek(0)
    return digest.hexdigest()


def _name_for(text: str) -> str:
    opening = _OPENING.search(text)
    return f"{opening[0] if opening else ''}…"
