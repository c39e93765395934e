"""A password link by e-mail. It is made here, so that no secret waits in the queue."""

from milaan_engine.errors import MilaanError
from milaan_engine.settings import current
from milaan_store.accounts import members, tickets
from milaan_store.accounts.models import PasswordMail
from milaan_store.mailing import send_mail
from milaan_store.users.models import User
from milaan_worker.attempt import Attempt, TryLater

_SUBJECT = "Your Milaan account · आपका मिलान खाता"
_BODY = """{link}

This link sets the password of the account "{name}". It works once, and lasts {days} days.
If you did not expect it, you need do nothing.

यह लिंक खाता "{name}" का पासवर्ड तय करता है। यह एक बार काम करता है और {days} दिन चलता है।
अगर आपको इसकी अपेक्षा नहीं थी, तो कुछ करने की ज़रूरत नहीं है।
"""


def mail_link(attempt: Attempt[PasswordMail]) -> None:
    if not (site := current().public_url):
        raise MilaanError("Set MILAAN_PUBLIC_URL for the workers too.", "mail-not-set-up")
    with attempt.step() as (session, job):
        user = session.get_one(User, job.owner_id)
        if not (user.email and user.is_active):
            return
        link = members.password_link(session, user, site)
    days = tickets.LIFETIME[tickets.Purpose.PASSWORD].days
    try:
        send_mail(user.email, _SUBJECT, _BODY.format(link=link, name=user.name, days=days))
    except MilaanError as error:
        raise TryLater(error.message, error.code) from error
