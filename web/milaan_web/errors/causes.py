"""What each error code means, in words that can be translated."""

from flask_babel import lazy_gettext

CAUSES = {
    "bad-address": lazy_gettext("This is not a web address that Milaan can fetch."),
    "bad-dump": lazy_gettext("This is not a whole MediaWiki dump."),
    "bad-request": lazy_gettext("Milaan could not understand the request."),
    "cancelled": lazy_gettext("It was stopped."),
    "bad-time": lazy_gettext(
        "The time of publication could not be read. Write it as 2024-03-09 14:30."
    ),
    "conflict": lazy_gettext("That clashes with something that is already there."),
    "crashed": lazy_gettext("Reading this file failed."),
    "csrf": lazy_gettext("This page is out of date. Reload it and try again."),
    "damaged": lazy_gettext("The file is damaged, or is not what its name says."),
    "database": lazy_gettext("The database is not answering. Try again in a minute."),
    "disk-full": lazy_gettext("The server's disk is full. Tell an administrator."),
    "empty": lazy_gettext("There is no text in it."),
    "empty-corpus": lazy_gettext("There is nothing to compare it with yet."),
    "encrypted": lazy_gettext("The file is locked with a password. Save a copy without one."),
    "error": lazy_gettext("Milaan could not do this."),
    "forbidden": lazy_gettext("You may not do this."),
    "foreign": lazy_gettext("The text is in a language that Milaan cannot judge."),
    "gone": lazy_gettext("This is no longer there."),
    "http-status": lazy_gettext("The site did not give the page."),
    "illegible": lazy_gettext("The scan is too unclear to read."),
    "internal": lazy_gettext("Something went wrong in Milaan. The server's log has the cause."),
    "invalid": lazy_gettext("Something that you entered is not right."),
    "legacy-font": lazy_gettext("The text is in an old font that Milaan cannot convert."),
    "media-type": lazy_gettext("Send JSON or a multipart form, and say which in Content-Type."),
    "method": lazy_gettext("This address does not take that kind of request."),
    "missing": lazy_gettext("The file was not found."),
    "no-report": lazy_gettext("This check has no report."),
    "no-text-column": lazy_gettext("The table has no column of text."),
    "not-a-feed": lazy_gettext("The feed's address gave neither RSS nor Atom."),
    "not-found": lazy_gettext("There is nothing here, or it is not shared with you."),
    "ocr-missing": lazy_gettext("Reading scans is not set up on this server."),
    "papers-not-installed": lazy_gettext("That scorer is not installed on this server."),
    "password-length": lazy_gettext("The password is too short or too long."),
    "private-address": lazy_gettext(
        "That address is private, and Milaan is not allowed to fetch it."
    ),
    "rate-limit": lazy_gettext("Too many attempts. Wait a few minutes and try again."),
    "redirects": lazy_gettext("The address redirects too many times."),
    "timeout": lazy_gettext("Reading this file took too long."),
    "too-large": lazy_gettext("It is too large."),
    "too-slow": lazy_gettext("The address took too long to answer."),
    "unauthorized": lazy_gettext("Please sign in again."),
    "unknown-scorer": lazy_gettext("There is no such scorer."),
    "unreachable": lazy_gettext("The site could not be reached."),
    "unreadable": lazy_gettext("It could not be read."),
    "unsupported": lazy_gettext("Milaan does not read this kind of file."),
}
