"""The headers that keep a page to this host and out of shared caches."""

from flask import Response

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def add_security_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    # Invitations and share links carry their secret in the address.
    response.headers["Referrer-Policy"] = "same-origin"
    # On a staff room's computer, Back must not bring up an essay after signing out.
    response.headers.setdefault("Cache-Control", "no-store")
    return response
