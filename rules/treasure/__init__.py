"""Treasure and equipment (Stars of Inequity, pages 83-96): generation, profiles and ownership."""
