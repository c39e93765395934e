"""Finds each arriving document's student, and what the class has already. Only on certain signs."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import regex

from milaan_store.classes.arrivals import Arrival
from milaan_store.classes.models import Basis, Submission
from milaan_store.classes.signatures import Signature, file_of, inner_path, stem_of
from milaan_store.classes.students import new_code

# A browser numbers the second download of an export.
_DOWNLOAD_NUMBER = regex.compile(r" ?\(\d+\)(?=\.\w+[/:])")
# Fewer equal files than this may be copies, as a student's two answers or a small section's are.
_BEYOND_COPYING = 5


class Register:
    def __init__(
        self,
        earlier: Sequence[Submission],
        digests: Mapping[int | None, str],
        arriving: Sequence[tuple[Arrival, Signature]],
        codes: set[int],
    ) -> None:
        """`digests` are by document. `codes` are those that are taken."""
        self._codes = codes
        self._by_identity: dict[str, list[Submission]] = defaultdict(list)
        self._had: dict[tuple[object, str], Submission] = {}
        for one in earlier:
            self.note(one, digests.get(one.document_id))
        self._again = _sent_again(earlier, digests, arriving)
        self._unread = {
            sign: one
            for one in earlier
            if one.document_id is None
            for sign in ((one.code, one.file), one.path if self._again else None)
        }

    def note(self, submission: Submission, digest: str | None) -> None:
        if submission.identity:
            self._by_identity[submission.identity].append(submission)
        for sign in filter(None, (submission.code, submission.identity, submission.origin)):
            self._had.setdefault((sign, digest or submission.file), submission)

    def new_code(self) -> int:
        return new_code(self._codes)

    def student_of(self, arrival: Arrival, signature: Signature) -> Submission | None:
        """A submission of the same student. It has her code, and her name as corrected."""
        known = self._by_identity.get(signature.identity, [])
        same_file = (one for one in known if one.file == file_of(arrival.path))
        return next(same_file, known[0] if known else None)

    def repeated(
        self, at: int, arrival: Arrival, signature: Signature, code: int | None
    ) -> Submission | None:
        """The submission that this very document is already."""
        text = arrival.digest or file_of(arrival.path)
        signs = filter(None, (code, signature.identity, arrival.origin))
        found = next(filter(None, (self._had.get((sign, text)) for sign in signs)), None)
        return found or (None if code or signature.identity else self._again.get(at))

    def mended(self, arrival: Arrival, code: int | None) -> Submission | None:
        """The unreadable submission whose place this readable one takes."""
        if arrival.digest is None:
            return None
        by_path = None if arrival.row else self._unread.pop(arrival.path, None)
        return self._unread.pop((code or 0, file_of(arrival.path)), by_path)


def _bundle(path: str) -> str:
    """The name of the ZIP or the table that a document came in."""
    path = _DOWNLOAD_NUMBER.sub("", path)
    return file_of(
        path.removesuffix(inner_path(path)).rstrip("/") or path.rpartition(":")[0] or "."
    )


def _sent_again(
    earlier: Sequence[Submission],
    digests: Mapping[int | None, str],
    arriving: Sequence[tuple[Arrival, Signature]],
) -> dict[int, Submission]:
    """By position, if this upload holds an earlier one. One equal file may be a copy."""
    waiting = defaultdict(list)
    for one in earlier:
        # A submission of an earlier release has no mark but its file's name.
        waiting[one.mark or one.file, digests.get(one.document_id)].append(one)
    pairs: dict[int, Submission] = {}
    for at, (arrival, signature) in enumerate(arriving):
        file = file_of(_DOWNLOAD_NUMBER.sub("", arrival.path))
        found = waiting[signature.mark, arrival.digest] or waiting[file, arrival.digest]
        if found and found[0].mark in ("", signature.mark):
            pairs[at] = found.pop(0)

    sizes = Counter(one.hand_in_id for one in earlier)
    by_upload = defaultdict(list)
    for at, one in pairs.items():
        by_upload[one.hand_in_id].append((arriving[at][0], one))
    for upload, own in by_upload.items():
        is_same_name = all(_bundle(a.path) == _bundle(one.path) != "." for a, one in own)
        least = sizes[upload] * (0.51 if is_same_name or upload is None else 0.8)
        texts = len({arrival.digest for arrival, _ in own})
        says_who = upload is None or all(_says_who(one, is_same_name) for _, one in own)
        is_enough = (texts > 1 or len(own) > 2) if says_who else texts >= _BEYOND_COPYING
        if is_enough and len(own) >= least:
            return pairs
    return {}


def _says_who(submission: Submission, in_same_bundle: bool) -> bool:
    """A bare file name may be a topic, or a roll number in another section."""
    if submission.basis == Basis.FILE_NAME:
        return in_same_bundle or submission.signed_as != stem_of(submission.path)
    return submission.basis != Basis.NOTHING or submission.mark.startswith("row:")
