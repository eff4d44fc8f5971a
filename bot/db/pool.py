"""Runs synchronous database functions without blocking the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from sqlalchemy import Connection, Engine

from bot.db.engine import READER_COUNT, create_database_engine, create_sqlite_engine, parse_database_url


class ConnectionPool(Protocol):
    """The connections of the writer or of the readers. `engine` is only for its dialect and events."""

    engine: Engine

    async def run_function[T](self, function: Callable[[Connection], T]) -> T:
        """Call `function` with a pooled connection and return its result. Uncommitted writes are rolled back."""

    async def close_connections(self) -> None:
        """Close every connection. The next `run_function` opens a new one."""


def create_connection_pool(url: str, *, is_writer: bool) -> ConnectionPool:
    """Return the pool for the backend of `url`, with one connection if `is_writer`."""
    pool_type = _SqlitePool if parse_database_url(url).get_backend_name() == "sqlite" else _PostgresqlPool
    return pool_type(url, is_writer=is_writer)


class _SqlitePool:
    """Runs each function whole on a worker thread. aiosqlite would switch threads four times for each statement."""

    def __init__(self, url: str, *, is_writer: bool) -> None:
        self.engine = create_sqlite_engine(url, is_writer=is_writer)
        self._executor = ThreadPoolExecutor(1 if is_writer else READER_COUNT, "db-writer" if is_writer else "db-reader")

    async def run_function[T](self, function: Callable[[Connection], T]) -> T:
        def connect_and_run() -> T:
            with self.engine.connect() as connection:
                return function(connection)

        return await asyncio.get_running_loop().run_in_executor(self._executor, connect_and_run)

    async def close_connections(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._executor, self.engine.dispose)


class _PostgresqlPool:
    def __init__(self, url: str, *, is_writer: bool) -> None:
        self._async_engine = create_database_engine(url, is_writer=is_writer)
        self.engine = self._async_engine.sync_engine

    async def run_function[T](self, function: Callable[[Connection], T]) -> T:
        async with self._async_engine.connect() as connection:
            return await connection.run_sync(function)

    async def close_connections(self) -> None:
        await self._async_engine.dispose()
