"""Providers' URLs, TLS, dead connections and PgBouncer."""

import asyncio
import json
import sqlite3
import ssl
from contextlib import closing

import pytest
from sqlalchemy import select, text

from bot.db import backup, postgresql
from bot.db.engine import DATABASE_ERRORS, format_database_error
from bot.db.models import ENTITY_TABLE, JOURNAL_TABLE
from bot.db.repository import Repository
from bot.db.writer import CommitUnknownError
from tests.support.database import insert_campaign
from tests.support.postgres import create_temporary_database, requires_postgres, start_cluster, start_pgbouncer
from tests.support.repositories import build_earnings_batch, get_wealth, open_repository
from tests.support.tcp_proxy import start_proxy

IS_ENCRYPTED = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"


async def fetch_scalar(url, query):
    async with open_repository(url) as repository:
        return (await repository.fetch_rows(text(query)))[0][0]


@pytest.fixture(autouse=True)
def isolate_environment(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in "PGSSLMODE", "PGSSLROOTCERT", "PGCHANNELBINDING":
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("sslmod=require", "sslmod is not supported"),
        ("sslmode=verify", "sslmode must be one of"),
        ("channel_binding=yes", "channel_binding must be"),
        ("gssencmode=require", "gssencmode must be"),
        ("connect_timeout=soon", "whole number"),
        ("sslrootcert=system&sslcrl=revoked.pem", "sslcrl requires sslrootcert"),
    ],
)
def test_a_parameter_that_cannot_be_honoured_is_rejected_by_name(query, expected):
    with pytest.raises(DATABASE_ERRORS, match=expected):
        Repository(f"postgresql://user@127.0.0.1/name?{query}")


@requires_postgres
async def test_provider_parameters_reach_the_server(database_url):
    url = (
        f"{database_url}?connect_timeout=10&application_name=my%20bot&options=-c%20work_mem%3D5MB&pgbouncer=true"
        "&keepalives=1&gssencmode=disable&channel_binding=prefer&target_session_attrs=read-write"
        "&prepared_statement_cache_size=0"
    )
    query = "SELECT current_setting('application_name') || ', ' || current_setting('work_mem')"
    assert await fetch_scalar(url, query) == "my bot, 5MB"


@requires_postgres
async def test_a_server_without_tls_is_rejected_when_tls_is_required(database_url, monkeypatch):
    for query in "sslmode=require", "ssl=require", "ssl=true", "channel_binding=require", "ssl=true&sslmode=prefer":
        with pytest.raises(ConnectionError, match="rejected SSL upgrade"):
            await fetch_scalar(f"{database_url}?{query}", IS_ENCRYPTED)
    assert await fetch_scalar(f"{database_url}?sslmode=prefer", IS_ENCRYPTED) is False
    with monkeypatch.context() as patch:
        patch.setenv("PGSSLMODE", "require")
        with pytest.raises(ConnectionError, match="rejected SSL upgrade"):
            await fetch_scalar(database_url, IS_ENCRYPTED)


@requires_postgres
async def test_tls_is_never_weaker_than_requested(monkeypatch):
    async with start_cluster(tls=True) as cluster:
        await cluster.create_certificate("other")
        trusted, untrusted = (cluster.directory / f"{name}.crt" for name in ("server", "other"))
        wrong_host_url = cluster.url.replace("127.0.0.1", "localhost")
        system_ca_queries = "sslmode=require&channel_binding=require", "sslrootcert=system", "sslmode=verify-full"
        assert await fetch_scalar(f"{cluster.url}?sslmode=disable", IS_ENCRYPTED) is False
        for url in (
            cluster.url,
            f"{cluster.url}?sslmode=require",
            f"{cluster.url}?sslmode=verify-full&sslrootcert={trusted}",
            f"{cluster.url}?sslmode=require&channel_binding=require&sslrootcert={trusted}",
            f"{wrong_host_url}?sslmode=verify-ca&sslrootcert={trusted}",
        ):
            assert await fetch_scalar(url, IS_ENCRYPTED) is True, url
        for url in (
            f"{cluster.url}?sslmode=require&sslrootcert={untrusted}",
            f"{cluster.url}?sslmode=verify-ca&sslrootcert={untrusted}",
            f"{wrong_host_url}?sslmode=verify-full&sslrootcert={trusted}",
            f"{wrong_host_url}?sslmode=require&channel_binding=require&sslrootcert={trusted}",
            *(f"{cluster.url}?{query}" for query in system_ca_queries),
        ):
            with pytest.raises(ssl.SSLCertVerificationError):
                await fetch_scalar(url, IS_ENCRYPTED)
        with pytest.raises(DATABASE_ERRORS, match="root certificate"):
            await fetch_scalar(f"{cluster.url}?sslmode=verify-ca", IS_ENCRYPTED)
        monkeypatch.setenv("SSL_CERT_FILE", str(trusted))  # now one of the system's CAs
        for query in system_ca_queries:
            assert await fetch_scalar(f"{cluster.url}?{query}", IS_ENCRYPTED) is True
            with pytest.raises(ssl.SSLCertVerificationError):
                await fetch_scalar(f"{wrong_host_url}?{query}", IS_ENCRYPTED)


@pytest.fixture
async def proxied_repository(database_url, monkeypatch):
    monkeypatch.setattr(postgresql, "TIMEOUT_SECONDS", 1.5)
    async with start_proxy(database_url) as proxy, open_repository(proxy.url) as repository, asyncio.timeout(30):
        await insert_campaign(repository, 1)
        yield proxy, repository


@requires_postgres
async def test_one_timeout_replaces_every_dead_reader_connection(proxied_repository):
    proxy, repository = proxied_repository
    await asyncio.gather(*(repository.fetch_rows(text("SELECT pg_sleep(0.1)")) for _ in range(4)))
    proxy.stop_forwarding()
    proxy.resume_forwarding()
    assert await get_wealth(repository, 1) == 40  # its one retry must not be given another dead connection
    proxy.stop_forwarding()
    with pytest.raises(TimeoutError) as raised:
        await get_wealth(repository, 1)
    assert "did not answer" in format_database_error(raised.value)
    proxy.resume_forwarding()
    assert await asyncio.gather(*(get_wealth(repository, 1) for _ in range(4))) == [40] * 4


@requires_postgres
async def test_a_write_is_retried_once_and_the_dead_transactions_locks_are_released(proxied_repository):
    proxy, repository = proxied_repository
    write_batch = await build_earnings_batch(repository, 1, 1)
    proxy.trigger = b"INSERT INTO thing"  # after the journal's row is locked
    await repository.save_batch(write_batch)
    assert proxy.trigger is None
    write_batch = await build_earnings_batch(repository, 1, 10)
    proxy.stop_forwarding()
    with pytest.raises(TimeoutError):
        await repository.save_batch(write_batch)
    proxy.resume_forwarding()
    await repository.save_batch(await build_earnings_batch(repository, 1, 100))
    assert (await repository.fetch_rows(select(JOURNAL_TABLE.c.number).order_by("number"))) == [(1,), (2,), (3,)]


@requires_postgres
async def test_a_connection_that_dies_during_commit_is_reported_as_unknown(proxied_repository):
    proxy, repository = proxied_repository
    write_batch = await build_earnings_batch(repository, 1, 1)
    proxy.trigger = b"COMMIT"
    with pytest.raises(CommitUnknownError):
        await repository.save_batch(write_batch)
    await repository.save_batch(await build_earnings_batch(repository, 1, 10))
    assert await get_wealth(repository, 1) == 50


@requires_postgres
async def test_two_processes_share_pgbouncer_in_transaction_mode(database_url):
    async def run_actions(repository, guild_id):
        await insert_campaign(repository, guild_id)
        for _ in range(10):
            await repository.save_batch(await build_earnings_batch(repository, guild_id, 1))
        return await get_wealth(repository, guild_id)

    async with start_pgbouncer(database_url) as url, open_repository(url) as first, open_repository(url) as second:
        results = await asyncio.gather(
            *(run_actions(repository, index) for index, repository in enumerate([first, second] * 4, 1))
        )
        assert results == [50] * 8
        assert await first.fetch_rows(text("SELECT name FROM pg_prepared_statements")) == []
        streaming_query = select(JOURNAL_TABLE).execution_options(stream_results=True)
        rows = await first.writer.pool.run_function(lambda connection: connection.execute(streaming_query).all())
        assert len(rows) == 8 * 11


@requires_postgres
async def test_move_replaces_values_that_postgresql_rejects(tmp_path):
    source_url = f"sqlite:///{tmp_path}/old.db"
    async with open_repository(source_url) as source:
        await insert_campaign(source, 7)
    body = json.dumps({"id": "0", "name": "A\0B \\u0000 \\\0", "gms": [1]})
    restore = json.dumps([{"kind": "campaign", "id": "0", "version": 1, "stamp": 0, "body": body}])
    with closing(sqlite3.connect(tmp_path / "old.db", autocommit=True)) as database:
        database.execute("UPDATE journal SET title = ?, day = ?, restore = ?", ["Lost\0Log", 2**40, restore])
        database.execute("UPDATE thing SET name = ?, body = ? WHERE kind = 'campaign'", ["A\0B", body])
    async with create_temporary_database() as url:
        assert await backup.copy_database(source_url, url) == 1
        async with open_repository(url) as target:
            [entry] = await target.fetch_rows(select(JOURNAL_TABLE))
            [row] = await target.fetch_rows(select(ENTITY_TABLE).where(ENTITY_TABLE.c.kind == "campaign"))
    assert (entry.title, entry.day, row.name) == ("Lost\ufffdLog", 2**31 - 1, "A\ufffdB")
    for moved_body in row.body, json.loads(entry.restore)[0]["body"]:
        assert json.loads(moved_body)["name"] == "A\ufffdB \\u0000 \\\ufffd"
