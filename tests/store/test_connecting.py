"""Addresses as providers give them, against servers with and without a trusted certificate."""

import os
import shutil
import signal
import sqlite3
import subprocess

import pytest
import trustme
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError
from tests.operations.commands import run
from tests.servers import PostgreSQL, find_program, free_port, is_listening, wait_until

from milaan_store import db, postgresql
from milaan_store.errors import outage
from milaan_store.jobs.broker import celery_app
from milaan_store.monitoring.broker import broker_fault

AUTHORITY = trustme.CA()


@pytest.fixture
def authority(tmp_path):
    AUTHORITY.cert_pem.write_to_path(tmp_path / "authority.pem")
    return tmp_path / "authority.pem"


@pytest.fixture(scope="module")
def encrypted():
    server = PostgreSQL()
    path = server.folder / "data/server.key"
    AUTHORITY.issue_cert("db.test").private_key_and_cert_chain_pem.write_to_path(path)
    shutil.copy(path, path.with_suffix(".crt"))
    path.chmod(0o600)
    if server.user:
        shutil.chown(path, server.user)
    (server.folder / "data/postgresql.auto.conf").write_text("ssl = on\n")
    with server:
        yield server


def elsewhere(server, options="", host="db.test"):
    """A server that passes for another machine's. `hostaddr` keeps it on this one."""
    return f"postgres://milaan@{host}:{server.port}/postgres?hostaddr=127.0.0.1{options}"


def is_encrypted(address):
    engine = db.engine_for(address)
    try:
        with engine.connect() as connection:
            return connection.scalar(text("SELECT ssl FROM pg_stat_ssl WHERE pid=pg_backend_pid()"))
    finally:
        engine.dispose()


def refusal(address):
    with pytest.raises(DBAPIError) as raised:
        is_encrypted(address)
    return outage(raised.value).message


def test_another_machine_must_prove_who_it_is(encrypted, authority):
    assert "sslrootcert=FILE" in refusal(elsewhere(encrypted))
    assert is_encrypted(elsewhere(encrypted, f"&sslrootcert={authority}"))
    assert "does not match" in refusal(elsewhere(encrypted, f"&sslrootcert={authority}", "b.test"))


def test_the_system_s_authorities_count(encrypted, authority, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(authority))
    assert is_encrypted(elsewhere(encrypted, "&application_name=a"))
    assert is_encrypted(elsewhere(encrypted, "&sslrootcert=system"))


def test_plain_text_is_never_a_fallback(postgresql):
    assert "sslmode=disable" in refusal(elsewhere(postgresql))
    assert "SSL was required" in refusal(elsewhere(postgresql, "&sslmode=require"))
    assert is_encrypted(elsewhere(postgresql, "&sslmode=disable")) is False


def test_libpq_s_addresses_are_taken_as_they_are(encrypted):
    port, folder = encrypted.port, encrypted.folder
    assert is_encrypted(elsewhere(encrypted, "&sslmode=require&options=-c%20work_mem%3D8MB"))
    assert is_encrypted(f"postgresql://milaan@127.0.0.1:{free_port()},127.0.0.1:{port}/postgres")
    assert is_encrypted(f"host={folder} port={port} user=milaan dbname=postgres") is False
    assert is_encrypted(f"postgresql://milaan@/postgres?host={folder}&port={port}") is False


def test_a_slow_statement_is_awaited_and_a_frozen_server_is_not(encrypted, monkeypatch):
    monkeypatch.setattr(postgresql, "SILENCE_SECONDS", 0.2)
    engine = db.engine_for(f"{encrypted.url('postgres')}?connect_timeout=2")
    main = int((encrypted.folder / "data/postmaster.pid").read_text().split()[0])
    with engine.connect() as connection:
        frozen = [main, connection.scalar(text("SELECT pg_backend_pid(), pg_sleep(0.5)"))]
        try:
            for process in frozen:
                os.kill(process, signal.SIGSTOP)
            with pytest.raises(DBAPIError) as raised:
                connection.execute(text("SELECT 1"))
        finally:
            for process in frozen:
                os.kill(process, signal.SIGCONT)
    assert "stopped answering" in outage(raised.value).message
    with engine.connect() as connection:
        assert connection.scalar(text("SELECT 1")) == 1
    engine.dispose()


def test_an_old_sqlite_is_refused_with_its_remedy(home, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    for command in (["doctor", "database"], ["migrate"]):
        result = run(*command)
        assert result.exit_code == 1 and "need 3.35" in result.output


@pytest.fixture
def guarded_redis(tmp_path_factory):
    """Its TLS port and its socket. Its password is `p@ss/word`."""
    folder, port = tmp_path_factory.mktemp("redis"), free_port()
    pem = folder / "server.pem"
    AUTHORITY.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    options = (
        f"--port 0 --bind 127.0.0.1 --tls-port {port} --tls-auth-clients no --tls-cert-file {pem} "
        f"--tls-key-file {pem} --unixsocket {folder}/s --dir {folder} --requirepass p@ss/word"
    )
    command = [find_program("redis-server"), *options.split()]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        wait_until(lambda: is_listening(port) and (folder / "s").exists())
        yield port, folder / "s"
        process.kill()


def test_celery_the_limits_and_health_agree_on_redis(
    database, guarded_redis, authority, monkeypatch
):
    from kombu.exceptions import OperationalError

    from milaan_web.app import create_app
    from milaan_web.limits import limiter

    def celery_connects():
        with celery_app().connection_for_write() as connection:
            try:
                return connection.default_channel.client.client_info()["db"] == 3
            except OperationalError:
                return False

    (port, socket), login = guarded_redis, ":p%40ss%2Fword@"
    tls = f"rediss://{login}127.0.0.1:{port}/3"
    for address, works in {
        tls: False,
        f"{tls}?ssl_ca_certs={authority}": True,
        f"{tls}?ssl_ca_certs={authority}&ssl_cert_reqs=CERT_REQUIRED": True,
        f"{tls.replace('127.0.0.1', 'localhost')}?ssl_ca_certs={authority}": False,
        f"{tls}?ssl_cert_reqs=none": True,
        f"redis+socket://{login}{socket}?virtual_host=3": True,
        f"unix://{login}{socket}?db=3": True,
    }.items():
        monkeypatch.setenv("MILAAN_BROKER_URL", address)
        create_app()
        found = celery_connects(), limiter.storage.check(), broker_fault() is None
        assert found == (works,) * 3, address


def test_doctor_names_the_remedy_for_redis_s_certificate(home, guarded_redis, monkeypatch):
    address = f"rediss://127.0.0.1:{guarded_redis[0]}/0"
    for option, said in {"": "ssl_ca_certs=FILE", "?ssl_ca_certs=lost": "cannot be read"}.items():
        monkeypatch.setenv("MILAAN_BROKER_URL", address + option)
        assert said in run("doctor", "broker").stdout


def test_a_task_that_ends_while_redis_is_frozen_frees_its_place(home, redis_server, monkeypatch):
    monkeypatch.setenv("MILAAN_BROKER_URL", redis_server.url)
    celery_app().send_task("milaan.checks", [1], queue="bulk")
    with celery_app().connection_for_read() as connection:
        channel = connection.default_channel
        channel.basic_qos(prefetch_count=1)
        message = channel.basic_get("bulk")
        assert not channel.qos.can_consume()
        redis_server.process.send_signal(signal.SIGSTOP)
        try:
            message.ack()
        finally:
            redis_server.process.send_signal(signal.SIGCONT)
        assert channel.qos.can_consume()
