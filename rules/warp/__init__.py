"""Warp travel with an NPC Navigator: voyages and their random events."""
