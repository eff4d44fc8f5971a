"""A loopback proxy in front of a test database that can drop traffic without closing connections."""

import asyncio
from contextlib import asynccontextmanager, suppress

from sqlalchemy import make_url


class TcpProxy:
    def __init__(self, database_url):
        self.target = make_url(database_url)
        self.url = ""
        self.trigger = None  # bytes from a client that kill its connection instead of being forwarded
        self._is_forwarding = True
        self._live_clients, self._writers = set(), []

    def stop_forwarding(self):
        """Silently kill every connection, current and new."""
        self._is_forwarding = False
        self._live_clients.clear()

    def resume_forwarding(self):
        """Forward new connections. The old ones stay dead."""
        self._is_forwarding = True

    async def handle_client(self, client_reader, client_writer):
        server_reader, server_writer = await asyncio.open_connection(self.target.host, self.target.port)
        self._writers += [client_writer, server_writer]
        if self._is_forwarding:
            self._live_clients.add(client_writer)
        await asyncio.gather(
            self._forward(client_writer, client_reader, server_writer),
            self._forward(client_writer, server_reader, client_writer),
        )

    async def _forward(self, client, reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(1 << 16):
                if self.trigger and writer is not client and self.trigger in data:
                    self.trigger = None
                    self._live_clients.discard(client)
                if client in self._live_clients:
                    writer.write(data)
        if client in self._live_clients:
            writer.close()

    def close(self):
        for writer in self._writers:
            writer.close()


@asynccontextmanager
async def start_proxy(database_url):
    proxy = TcpProxy(database_url)
    async with await asyncio.start_server(proxy.handle_client, "127.0.0.1", 0) as server:
        proxy.url = proxy.target.set(port=server.sockets[0].getsockname()[1]).render_as_string(hide_password=False)
        try:
            yield proxy
        finally:
            proxy.close()
