"""Runs the bot until it is interrupted or terminated."""

import asyncio
import contextlib
import logging
import signal
import sys
from typing import TYPE_CHECKING

import discord

from bot.cli.allocator import configure_allocator, trim_heap_forever
from bot.client import Voidfarer
from bot.config import SettingError, Settings, load_settings
from bot.core.retry import describe_error, is_transient, iter_retry_delays, wait_for_login_budget
from bot.core.warmup import warm_up_caches, warm_up_database
from bot.db.application import ApplicationMismatchError
from bot.db.backup_rotation import get_backup_rotation
from bot.db.engine import DATABASE_ERRORS, format_database_error, prepare_database

if TYPE_CHECKING:
    from bot.monitoring.health import HealthChecker

log = logging.getLogger(__name__)


def run_bot() -> None:
    """Configure logging and the allocator, and run the bot. Exits with a one-line message if it cannot start."""
    settings = load_settings()
    token = settings.get_token()
    if not token:
        sys.exit(
            "DISCORD_TOKEN is not set. Put the bot's token in the environment or in .env, or try `voidfarer demo`."
        )
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    configure_allocator()
    discord.utils.setup_logging(root=True)
    for logger_name in ("alembic", "discord"):
        logging.getLogger(logger_name).setLevel(logging.WARNING)
    if error_message := asyncio.run(_run_with_monitoring(settings, token)):
        sys.exit(error_message)


async def _run_with_monitoring(settings: Settings, token: str) -> str | None:
    if settings.monitoring_port is None:
        return await _run_client(settings, token, None)
    from bot.monitoring.server import serve_monitoring

    try:
        async with serve_monitoring(str(settings.monitoring_host), settings.monitoring_port) as health_checker:
            return await _run_client(settings, token, health_checker)
    except SettingError as error:
        return str(error)


async def _run_client(settings: Settings, token: str, health_checker: HealthChecker | None) -> str | None:
    """Run until cancelled. Returns a one-line explanation if the host has to correct something first."""
    try:
        url = settings.get_database_url()
        backups = get_backup_rotation(url, settings.backup_days, settings.backup_directory)
        if backups:
            await asyncio.to_thread(backups.back_up_before_migration)
        await prepare_database(url)
    except DATABASE_ERRORS as error:
        return _describe_database_error(error)
    main_task = asyncio.current_task()
    assert main_task
    with contextlib.suppress(NotImplementedError):  # Windows has no SIGTERM
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, main_task.cancel)
    backup_task = asyncio.create_task(backups.run_forever()) if backups else None
    trim_task = asyncio.create_task(trim_heap_forever())
    try:
        await _connect_with_retries(settings, token, backups.retention_days if backups else 0, health_checker)
    except discord.LoginFailure:
        return (
            "Discord rejected DISCORD_TOKEN. Reset the token on the developer portal's Bot page, and use the new one."
        )
    except ApplicationMismatchError as error:
        return str(error)
    except (discord.HTTPException, discord.ConnectionClosed) as error:
        return f"Discord refused the connection: {describe_error(error)}. `voidfarer doctor` checks the set-up."
    except DATABASE_ERRORS as error:
        return _describe_database_error(error)
    except asyncio.CancelledError:
        log.info("Stopped")
    finally:
        trim_task.cancel()
        if backup_task:
            backup_task.cancel()
    return None


def _describe_database_error(error: Exception) -> str:
    return f"The database cannot be used: {format_database_error(error)}. VOIDFARER_DATABASE_URL says where it is."


async def _connect_with_retries(
    settings: Settings, token: str, backup_days: int, health_checker: HealthChecker | None
) -> None:
    """Run a client until it is closed, starting a new one with exponential backoff while Discord is unavailable."""
    for delay in iter_retry_delays():
        client = Voidfarer(
            settings.get_database_url(),
            backup_days=backup_days,
            shard_count=settings.shard_count,
            shard_ids=settings.shard_ids,
        )
        if health_checker:
            health_checker.client = client
        await client.load_features()
        warm_up_task = asyncio.create_task(warm_up_caches(client.tree, client.registry))
        try:
            async with client:
                await client.login(token)
                await wait_for_login_budget(client)
                await warm_up_task  # so that the first interaction does not compete with it
                await warm_up_database(client.repository)
                await client.connect()
        except Exception as error:
            if not is_transient(error):
                raise
            log.warning("The bot could not connect: %s. Retrying in %d s", describe_error(error), delay)
            await asyncio.sleep(delay)
        else:
            return
        finally:
            warm_up_task.cancel()
