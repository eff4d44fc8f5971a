"""Planetside expeditions: motives, sites, dangers, foes and rewards (Stars of Inequity, pages 52-82)."""
