"""What each error code means, in words that can be translated."""

from flask_babel import lazy_gettext

CAUSES = {
    "bad-request": lazy_gettext("Milaan could not understand the request."),
    "conflict": lazy_gettext("That clashes with something that is already there."),
    "csrf": lazy_gettext("This page is out of date. Reload it and try again."),
    "database": lazy_gettext("The database is not answering. Try again in a minute."),
    "disk-full": lazy_gettext("The server's disk is full. Tell an administrator."),
    "empty": lazy_gettext("There is no text in it."),
    "error": lazy_gettext("Milaan could not do this."),
    "forbidden": lazy_gettext("You may not do this."),
    "gone": lazy_gettext("This is no longer there."),
    "internal": lazy_gettext("Something went wrong in Milaan. The server's log has the cause."),
    "invalid": lazy_gettext("Something that you entered is not right."),
    "media-type": lazy_gettext("Send JSON or a multipart form, and say which in Content-Type."),
    "method": lazy_gettext("This address does not take that kind of request."),
    "not-found": lazy_gettext("There is nothing here, or it is not shared with you."),
    "rate-limit": lazy_gettext("Too many attempts. Wait a few minutes and try again."),
    "too-large": lazy_gettext("It is too large."),
    "unauthorized": lazy_gettext("Please sign in again."),
}
