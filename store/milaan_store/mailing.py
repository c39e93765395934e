"""E-mail, through the one SMTP server that the settings name."""

import re
import smtplib
import ssl
from contextlib import suppress
from email.mime.text import MIMEText
from email.utils import formataddr, formatdate, make_msgid
from urllib.parse import SplitResult, unquote, urlsplit

from milaan_engine import settings
from milaan_engine.errors import MilaanError, Worded

SECONDS = 20
ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}", re.ASCII)
# With STARTTLS, with TLS from the start, and with neither.
_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}


def mail_server() -> SplitResult:
    """Raises MilaanError if e-mail is not set up."""
    current = settings.current()
    with suppress(ValueError):
        server = urlsplit(current.smtp_url or "")
        is_usable = server.scheme in _PORTS and server.hostname and server.port != 0
        if is_usable and "@" in (current.mail_from or ""):
            return server
    raise MilaanError(
        "E-mail is not set up. Set MILAAN_SMTP_URL and MILAAN_MAIL_FROM.", "mail-not-set-up"
    )


def send_mail(address: str, subject: str, body: str) -> None:
    server = mail_server()
    # People do not quote a name that has a comma.
    name, _, sender = str(settings.current().mail_from).strip(" >").rpartition("<")
    # `EmailMessage` loses spaces where it folds a Hindi subject.
    message = MIMEText(body, "plain", "utf-8")
    message["To"] = address
    message["Subject"] = " ".join(subject.split())
    message["Date"] = formatdate(usegmt=True)
    message["Message-ID"] = make_msgid(domain=sender.rpartition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    try:
        message["From"] = formataddr((name.strip(' "'), sender))
        with _connect(server) as connection:
            if server.scheme == "smtp":
                connection.starttls(context=ssl.create_default_context())
            if server.username:
                connection.login(unquote(server.username), unquote(server.password or ""))
            connection.send_message(message)
    except smtplib.SMTPAuthenticationError:
        raise MilaanError("The mail server refused the name or password.", "mail-failed") from None
    except (smtplib.SMTPNotSupportedError, ssl.SSLError):
        raise MilaanError(
            "The mail server offers no trusted TLS, or no sign-in.", "mail-failed"
        ) from None
    except smtplib.SMTPRecipientsRefused:
        raise MilaanError("The mail server refused this address.", "mail-failed") from None
    except smtplib.SMTPResponseException as error:
        said = Worded("{host} answered {status}.", host=server.hostname, status=error.smtp_code)
        raise MilaanError(said, "mail-failed") from None
    except (OSError, UnicodeError):
        raise MilaanError("The mail server could not be reached.", "mail-failed") from None


def _connect(server: SplitResult) -> smtplib.SMTP:
    place = str(server.hostname), server.port or _PORTS[server.scheme]
    if server.scheme == "smtps":
        return smtplib.SMTP_SSL(*place, timeout=SECONDS, context=ssl.create_default_context())
    return smtplib.SMTP(*place, timeout=SECONDS)
