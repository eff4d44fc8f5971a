"""Damage to any character, from a hazard or a fight.

`rolls.roll_damage` rolls it, `hits.apply_damage` applies it, `conditions` changes conditions, Fatigue and
characteristics, `rounds` advances them, and `injuries` reports what an injured character can still do.
"""
