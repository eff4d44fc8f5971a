"""A real PostgreSQL for the tests. `.ci/run` starts one and names it in VOIDFARER_TEST_POSTGRES.

A test that restarts or reconfigures a server starts its own cluster, from the programs in VOIDFARER_TEST_POSTGRES_BIN.
"""

import asyncio
import os
import secrets
import shutil
import socket
import tempfile
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import asyncpg
import pytest
from sqlalchemy import make_url

SERVER_URL = os.environ.get("VOIDFARER_TEST_POSTGRES", "")  # without a database name
requires_postgres = pytest.mark.skipif(not SERVER_URL, reason="VOIDFARER_TEST_POSTGRES is not set")
_SERVER_USER = "postgres" if SERVER_URL and os.getuid() == 0 else None  # PostgreSQL and PgBouncer refuse to run as root


async def execute_admin_statement(statement):
    connection = await asyncpg.connect(f"{SERVER_URL}/postgres")
    try:
        await connection.execute(statement)
    finally:
        await connection.close()


@asynccontextmanager
async def create_temporary_database():
    """Yield the URL of a new, empty database, and drop the database on exit."""
    database_name = f"test_{secrets.token_hex(6)}"
    await execute_admin_statement(f"CREATE DATABASE {database_name}")
    try:
        yield f"{SERVER_URL}/{database_name}"
    finally:
        await execute_admin_statement(f"DROP DATABASE {database_name} WITH (FORCE)")


def find_free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def _create_server_directory():
    with tempfile.TemporaryDirectory() as name:
        if _SERVER_USER:
            shutil.chown(name, _SERVER_USER)
        yield Path(name)


async def _start_process(directory, *arguments):
    return await asyncio.create_subprocess_exec(*map(str, arguments), cwd=directory, user=_SERVER_USER)


async def _run_process(directory, *arguments):
    assert await (await _start_process(directory, *arguments)).wait() == 0


class Cluster:
    def __init__(self, directory):
        self.directory, self.port = directory, find_free_port()
        self.url = f"postgresql://voidfarer@127.0.0.1:{self.port}/postgres"

    async def run_program(self, name, *arguments):
        program = Path(os.environ["VOIDFARER_TEST_POSTGRES_BIN"], name)
        await _run_process(self.directory, program, "--pgdata", "data", *arguments)

    async def run_pg_ctl(self, action):
        await self.run_program("pg_ctl", "--log", "log", "--mode", "fast", "--silent", "--wait", action)

    async def create_certificate(self, name):
        """Write `name`.key and a self-signed `name`.crt that is valid for 127.0.0.1 only."""
        await _run_process(
            self.directory,
            *("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", 2),
            *("-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"),
            *("-keyout", f"{name}.key", "-out", f"{name}.crt"),
        )


@asynccontextmanager
async def start_cluster(*, tls=False):
    """Yield a private server. With `tls` it offers server.crt, and still accepts unencrypted connections."""
    with _create_server_directory() as directory:
        cluster = Cluster(directory)
        await cluster.run_program("initdb", "-U", "voidfarer", "--auth", "trust", "--encoding", "UTF8", "--no-sync")
        settings = f"port = {cluster.port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\nfsync = off\n"
        if tls:
            await cluster.create_certificate("server")
            settings += "ssl = on\nssl_cert_file = '../server.crt'\nssl_key_file = '../server.key'\n"
        (directory / "data/postgresql.auto.conf").write_text(settings)
        await cluster.run_pg_ctl("start")
        try:
            yield cluster
        finally:
            if (directory / "data/postmaster.pid").exists():
                await cluster.run_pg_ctl("stop")


@asynccontextmanager
async def start_pgbouncer(database_url):
    """Yield the URL of `database_url` behind PgBouncer in transaction mode, which rotates its server connections."""
    url, port = make_url(database_url), find_free_port()
    with _create_server_directory() as directory:
        (directory / "pgbouncer.ini").write_text(
            f"[databases]\n* = host={url.host} port={url.port} user={url.username}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n"
        )
        program = shutil.which("pgbouncer") or "/usr/sbin/pgbouncer"
        process = await _start_process(directory, program, "--quiet", "pgbouncer.ini")
        try:
            await _wait_for_port(port)
            yield url.set(port=port).render_as_string(hide_password=False)
        finally:
            process.kill()
            await process.wait()


async def _wait_for_port(port):
    async with asyncio.timeout(10):
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return
            await asyncio.sleep(0.02)
