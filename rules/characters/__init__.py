"""What explorers, NPCs, foes and creatures have in common: a profile, conditions and harm."""
