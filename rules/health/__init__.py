"""Harm that lasts and recovery from it: rest, healing, Fear, Insanity, Corruption and death."""
