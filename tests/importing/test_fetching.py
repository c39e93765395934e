"""The guards are tested on the tests' own server, or as functions that open no connection."""

import gzip
import ssl
import time
from contextlib import suppress

import pytest
import trustme

from milaan_engine.errors import MilaanError
from milaan_store.fetching import SETTING, fetch, is_allowed, parse_address


def refusal(url, **limits):
    with pytest.raises(MilaanError) as caught:
        fetch(url, **limits)
    return caught.value.code


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1",
        "0.0.0.0", "224.0.0.1", "::1", "::", "fe80::1", "fd00::1", "fec0::1", "ff0e::1",
        "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::",
    ],
)  # fmt: skip
def test_an_address_that_is_not_public_is_not_allowed(address, monkeypatch):
    monkeypatch.delenv(SETTING, raising=False)
    assert not is_allowed(address)


@pytest.mark.parametrize("address", ["103.102.166.224", "2a02:ec80::1", "64:ff9b::6766:a6e0"])
def test_a_public_address_is_allowed(address):
    assert is_allowed(address)


def test_the_setting_allows_only_the_networks_that_it_names(monkeypatch):
    monkeypatch.setenv(SETTING, "10.1.0.0/16, fd00::/8")
    assert is_allowed("10.1.2.3")
    assert is_allowed("fd00::1")
    assert not is_allowed("10.2.0.1")
    monkeypatch.setenv(SETTING, "yes")
    with pytest.raises(MilaanError, match=SETTING):
        is_allowed("10.1.2.3")


@pytest.mark.parametrize(
    "url", ["", "essay.txt", "file:///essay.txt", "ftp://example.org/", "http://", "http://a:b@c/"]
)
def test_only_plain_web_addresses_are_taken(url):
    with pytest.raises(MilaanError, match="http://"):
        parse_address(url)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433"])
def test_a_private_address_is_not_even_connected_to(site, host, monkeypatch):
    monkeypatch.delenv(SETTING)
    assert refusal(f"http://{host}:{site.server_port}/") == "private-address"
    assert site.connections == 0


def test_the_address_of_a_redirect_is_checked_too(site, monkeypatch):
    def withdraw_and_redirect(handler):
        monkeypatch.delenv(SETTING)
        handler.answer(302, Location="/private")

    site.pages = {"/": withdraw_and_redirect, "/private": b"secret"}
    assert refusal(site.url) == "private-address"
    assert site.connections == 1


def test_redirects_are_followed_to_a_hindi_path_but_not_for_ever(site):
    raw_path = "/लेख".encode().decode("latin-1")
    site.pages = {
        "/old": lambda handler: handler.answer(301, Location=raw_path),
        "/%E0%A4%B2%E0%A5%87%E0%A4%96": b"text",
        "/loop": lambda handler: handler.answer(302, Location="/loop"),
    }
    answer, content = fetch(f"{site.url}/old")
    assert (answer.url, content) == (f"{site.url}/लेख", b"text")
    assert refusal(f"{site.url}/loop") == "redirects"


def test_a_post_is_sent_once_and_not_redirected(site):
    def echo(handler):
        handler.answer(200, handler.rfile.read(int(handler.headers["Content-Length"])))

    site.pages = {"/": echo, "/moved": lambda handler: handler.answer(307, Location="/")}
    assert fetch(site.url, body=b"event")[1] == b"event"
    assert refusal(f"{site.url}/moved", body=b"") == "http-status"


def test_the_size_limit_counts_unpacked_bytes(site):
    packed = gzip.compress(bytes(100_000))
    site.pages = {"/": lambda handler: handler.answer(200, packed, Content_Encoding="gzip")}
    assert len(fetch(site.url, max_bytes=100_000)[1]) == 100_000
    assert refusal(site.url, max_bytes=99_999) == "too-large"


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_trickle_of_headers_or_body_is_cut_off(site, start):
    def trickle(handler):
        with suppress(OSError):
            handler.wfile.write(start)
            while True:
                handler.wfile.write(b"x")
                time.sleep(0.02)

    site.pages = {"/": trickle}
    assert refusal(site.url, seconds=0.3) == "too-slow"


def test_https_needs_a_trusted_certificate_for_the_name_in_the_address(site, monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("localhost").configure_cert(context)
    accept = site.socket.accept

    def accept_with_tls():
        connection, peer = accept()
        return context.wrap_socket(connection, server_side=True), peer

    site.get_request = accept_with_tls
    site.pages = {"/": lambda handler: handler.answer(200, b"text", Content_Length="4")}
    url = f"https://localhost:{site.server_port}/"
    assert refusal(url) == "unreachable"
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    assert fetch(url)[1] == b"text"
    assert refusal(url.replace("localhost", "127.0.0.1")) == "unreachable"


def test_a_missing_page_and_a_cut_one_are_failures(site):
    site.pages = {"/cut": lambda handler: handler.answer(200, b"half", Content_Length="100")}
    assert refusal(f"{site.url}/missing") == "http-status"
    assert refusal(f"{site.url}/cut") == "unreachable"
