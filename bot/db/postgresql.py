"""Translating libpq-style PostgreSQL URLs into asyncpg connection arguments."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import asyncpg
from sqlalchemy import URL
from sqlalchemy.engine import ExceptionContext

TIMEOUT_SECONDS = 5.0

_SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
_SSL_ALIASES = {"true": "require", "1": "require", "false": "disable", "0": "disable"}
_SQLALCHEMY_PARAMETERS = {"host", "port", "prepared_statement_cache_size"}
_TLS_CONTEXT_PARAMETERS = {
    "sslcert", "sslkey", "sslpassword", "sslcrl", "ssl_min_protocol_version", "ssl_max_protocol_version",
}  # fmt: skip
_DRIVER_PARAMETERS = _TLS_CONTEXT_PARAMETERS | {
    "sslmode", "sslrootcert", "sslnegotiation", "user", "password", "passfile", "dbname", "database", "service",
    "target_session_attrs", "krbsrvname", "gsslib", "application_name", "options", "search_path",
}  # fmt: skip
# Tuning for other clients. None of these affects security or which data is read.
_IGNORED_PARAMETERS = {
    "keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count", "tcp_user_timeout", "sslsni",
    "sslcompression", "client_encoding", "fallback_application_name", "load_balance_hosts", "pgbouncer", "supa",
    "connection_limit", "pool_timeout", "statement_cache_size",
}  # fmt: skip


class InvalidUrlParameterError(ValueError):
    """A URL parameter is unknown, malformed, or asks for something that asyncpg cannot provide."""


class TerminatingConnection(asyncpg.Connection):
    """A connection whose `close` cannot block."""

    async def close(self, *, timeout: float | None = None) -> None:  # noqa: ASYNC109
        """Close without waiting for the server, which never responds on a dead connection."""
        self.terminate()  # type: ignore[no-untyped-call]


class WriterConnection(TerminatingConnection):
    """A connection whose transactions have an idle timeout on the server."""

    async def execute(self, query: str, *args: Any, timeout: float | None = None) -> str:  # noqa: ASYNC109
        """Make the server release a transaction's row locks if the connection dies silently during it.

        The setting is appended to BEGIN: that costs no round trip, and PgBouncer rejects it as a startup parameter.
        """
        if query.startswith("BEGIN"):
            query += f" SET LOCAL idle_in_transaction_session_timeout = {TIMEOUT_SECONDS * 1000:.0f};"
        return await super().execute(query, *args, timeout=timeout)


def split_url(url: URL) -> tuple[URL, dict[str, Any]]:
    """Return `url` with only the parameters that SQLAlchemy reads, and the rest as arguments for `asyncpg.connect`.

    Raises InvalidUrlParameterError for an unknown parameter, since it may be a misspelt request for TLS.
    """
    parameters = {
        name: values[-1]
        for name, values in url.normalized_query.items()
        if name not in _SQLALCHEMY_PARAMETERS | _IGNORED_PARAMETERS
    }
    timeout = parameters.pop("connect_timeout", "0")
    if not timeout.isdecimal():
        raise InvalidUrlParameterError("connect_timeout must be a whole number of seconds")
    if parameters.pop("gssencmode", "disable") not in ("disable", "prefer"):
        raise InvalidUrlParameterError("gssencmode must be disable or prefer; use sslmode=verify-full for encryption")
    arguments: dict[str, Any] = {
        "timeout": int(timeout) or TIMEOUT_SECONDS,
        "statement_cache_size": 0,  # named prepared statements do not survive PgBouncer's transaction mode
    }
    if _resolve_tls(parameters):
        arguments["ssl"] = True
    if unknown := sorted(parameters.keys() - _DRIVER_PARAMETERS):
        raise InvalidUrlParameterError(f"the URL parameter {unknown[0]} is not supported")
    arguments["dsn"] = f"postgresql://?{urlencode(parameters)}"
    return url.difference_update_query(url.query.keys() - _SQLALCHEMY_PARAMETERS), arguments


def _resolve_tls(parameters: dict[str, str]) -> bool:
    """Set `sslmode` in `parameters` to the strictest mode requested. Return whether the system's CAs are to be used."""
    modes = [_SSL_ALIASES.get(mode, mode) for name in ("sslmode", "ssl") if (mode := parameters.pop(name, ""))]
    modes = modes or [mode for mode in [os.environ.get("PGSSLMODE")] if mode]
    root_certificate = parameters.get("sslrootcert") or os.environ.get("PGSSLROOTCERT")
    channel_binding = parameters.pop("channel_binding", None) or os.environ.get("PGCHANNELBINDING", "prefer")
    if channel_binding not in ("disable", "prefer", "require"):
        raise InvalidUrlParameterError("channel_binding must be disable, prefer or require")
    # asyncpg has no channel binding. Verifying the certificate and host name also excludes a man in the middle.
    if channel_binding == "require" or root_certificate == "system":
        modes.append("verify-full")
    if not set(modes) <= set(_SSL_MODES):
        raise InvalidUrlParameterError(f"sslmode must be one of {', '.join(_SSL_MODES)}")
    if modes:
        parameters["sslmode"] = max(modes, key=_SSL_MODES.index)
    if parameters.get("sslmode") != "verify-full":
        return False
    if root_certificate != "system" and (root_certificate or Path("~/.postgresql/root.crt").expanduser().exists()):
        return False
    if conflicting := sorted(parameters.keys() & _TLS_CONTEXT_PARAMETERS):
        raise InvalidUrlParameterError(f"{conflicting[0]} requires sslrootcert to name a certificate file")
    return True


def invalidate_pool_on_timeout(context: ExceptionContext) -> None:
    """Replace every pooled connection after a timeout, since they share the network path that failed."""
    if isinstance(context.original_exception, TimeoutError):
        context.is_disconnect = context.invalidate_pool_on_disconnect = True
