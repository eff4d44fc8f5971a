"""Reminders and deadlines: the only actions that no user starts."""

from bot.scheduler.loop import Scheduler

__all__ = ["Scheduler"]
