"""The baseline for the `load` benchmark: a minimal discord.py and SQLModel bot with one saved action.

The action does one read, one update and one journal insert in a durable transaction, then sends a three-line reply. It
has no rules and renders no image.
"""

import asyncio
import os
from typing import Any

import discord
from discord import app_commands, ui
from sqlalchemy import event
from sqlalchemy.ext.asyncio import create_async_engine
from sqlmodel import Field, SQLModel
from sqlmodel.ext.asyncio.session import AsyncSession


class State(SQLModel, table=True):
    guild: int = Field(primary_key=True)
    count: int = 0


class Journal(SQLModel, table=True):
    id: int | None = Field(default=None, primary_key=True)
    text: str


engine = create_async_engine(os.environ["VOIDFARER_DATABASE_URL"])
write_lock = asyncio.Lock()


@event.listens_for(engine.sync_engine, "connect")
def enable_durable_writes(connection: Any, _: object) -> None:
    cursor = connection.cursor()
    cursor.execute("PRAGMA journal_mode=WAL")
    cursor.execute("PRAGMA synchronous=FULL")


class BaselineBot(discord.Client):
    async def setup_hook(self) -> None:
        async with engine.begin() as connection:
            await connection.run_sync(SQLModel.metadata.create_all)
        await tree.sync()


client = BaselineBot(intents=discord.Intents(guilds=True))
tree = app_commands.CommandTree(client)
campaign_group = app_commands.Group(name="campaign", description="The campaign")
tree.add_command(campaign_group)


@campaign_group.command(name="adjust", description="Count")
async def adjust_profit_factor(interaction: discord.Interaction, profit_factor: int) -> None:
    async with write_lock, AsyncSession(engine, expire_on_commit=False) as session:
        state = await session.get(State, interaction.guild_id) or State(guild=interaction.guild_id)
        state.count += profit_factor
        session.add_all([state, Journal(text=f"{state.count}")])
        await session.commit()
    view = ui.LayoutView(timeout=None)
    view.add_item(ui.Container(ui.TextDisplay(f"## Dynasty\nProfit Factor {state.count}\n-# saved")))
    await interaction.response.send_message(view=view)


client.run(os.environ["DISCORD_TOKEN"])
