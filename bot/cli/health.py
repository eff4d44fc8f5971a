"""The `voidfarer health` subcommand, which Docker runs every 30 seconds, so it imports no part of the bot."""

import json
import sys
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException

from bot.config import load_settings

REQUEST_TIMEOUT_SECONDS = 5


def run_health_probe() -> None:
    """Request `/health` from the running bot. Exits with status 1 and a one-line reason unless it is healthy."""
    settings = load_settings()
    address, port = settings.monitoring_host, settings.monitoring_port
    if port is None:
        sys.exit("VOIDFARER_MONITORING_PORT is not set. Set it for both the bot and this command.")
    host = {4: "127.0.0.1", 6: "::1"}[address.version] if address.is_unspecified else str(address)
    try:
        with closing(HTTPConnection(host, port, timeout=REQUEST_TIMEOUT_SECONDS)) as connection:
            connection.request("GET", "/health")
            response = connection.getresponse()
            results = dict(json.load(response))
    except OSError as error:
        sys.exit(f"unhealthy: no response from {host} port {port}: {error.strerror or error}")
    except HTTPException, ValueError, TypeError:
        sys.exit(f"unhealthy: the response from {host} port {port} is not a Voidfarer health report")
    if response.status != HTTPStatus.OK:
        sys.exit(f"unhealthy: failed checks: {', '.join(name for name, passed in results.items() if not passed)}")
    print("healthy")
