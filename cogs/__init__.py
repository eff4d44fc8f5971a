"""The features. Each package is a discord.py extension with a cog, and with its controls, screens and images."""

EXTENSION_NAMES = (
    "cogs.battle",
    "cogs.campaign",
    "cogs.colony",
    "cogs.crew",
    "cogs.crew_import",  # after crew, whose command group it extends
    "cogs.dice",
    "cogs.discovery_cards",
    "cogs.endeavours",
    "cogs.explore",
    "cogs.expeditions",  # after explore, whose command group it extends
    "cogs.health",  # after crew, whose command group it extends
    "cogs.fight",
    "cogs.help",
    "cogs.inbox",  # after crew, whose command group it extends
    "cogs.npcs",
    "cogs.psychic",
    "cogs.sector",
    "cogs.shipyard",
    "cogs.skill_tests",  # after crew, whose command group it extends
    "cogs.tables",
    "cogs.treasure",
    "cogs.warp",
)
