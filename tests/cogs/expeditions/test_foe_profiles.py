async def test_core_foe_shows_its_profile_and_source(harness):
    text = (await harness.gm.run_command("explore foe", name="Ork Freebooter")).text
    for expected in ("WS 45", "T 45 (8, ×2)", "Wounds 16", "1d10+9 R", "p. 376-377", "Second-hand"):
        assert expected in text
