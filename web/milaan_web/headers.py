"""The headers that keep a page to this host and out of shared caches."""

from collections.abc import Sequence

from flask import Response


def content_security_policy(framed_by: Sequence[str] = (), posts_to: Sequence[str] = ()) -> str:
    ancestors, targets = " ".join(framed_by) or "'none'", " ".join(["'self'", *posts_to])
    return (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
        f"connect-src 'self'; form-action {targets}; base-uri 'none'; frame-ancestors {ancestors}"
    )


def add_security_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", content_security_policy())
    response.headers["X-Content-Type-Options"] = "nosniff"
    # Invitations and share links carry their secret in the address.
    response.headers["Referrer-Policy"] = "same-origin"
    # On a staff room's computer, Back must not bring up an essay after signing out.
    response.headers.setdefault("Cache-Control", "no-store")
    return response
