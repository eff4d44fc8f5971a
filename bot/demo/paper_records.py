"""The sample dynasty's character sheets, as a group would paste them in from paper."""

ROGUE_TRADER_SHEET = """Name: Isolde Varrow
Career: Rogue Trader
Home World: Noble Born
WS 44 BS 41 S 35 T 38 Ag 39 Int 40 Per 34 WP 42 Fel 53
Wounds: 13
Fate Points: 3
Total XP: 5,500   Spent XP: 5,300
Skills: Awareness, Charm +10, Command +10, Commerce, Dodge, Evaluate, Literacy, Scholastic Lore (Astromancy)
Talents: Air of Authority, Pistol Weapon Training (Universal), Melee Weapon Training (Universal), Quick Draw
Weapons: Bolt pistol, Power sword
Armour: Enforcer light carapace
Gear: Micro-bead, Void suit
"""

EXPLORATOR_SHEET = """Name: Magos Teth
Career: Explorator
Home World: Forge World
WS 36 BS 40 S 42 T 46 Ag 30 Int 54 Per 38 WP 41 Fel 24
Wounds: 15
Fate Points: 2
Total XP: 5,500   Spent XP: 5,500
Skills: Awareness, Forbidden Lore (Archeotech), Logic, Medicae, Scrutiny, Tech-Use +10
Talents: Basic Weapon Training (Universal), Melee Weapon Training (Universal), Logis Implant
Weapons: Boltgun, Power axe
Armour: Enforcer light carapace
Gear: Auspex, Combi-tool, Medikit
"""

VOID_MASTER_SHEET = """Name: Joss Harrow
Career: Void-master
Home World: Void Born
WS 35 BS 49 S 33 T 37 Ag 48 Int 36 Per 43 WP 39 Fel 31
Wounds: 12
Fate Points: 3
Total XP: 5,500   Spent XP: 5,400
Skills: Awareness +10, Dodge, Navigation (Stellar), Navigation (Surface), Pilot (Space Craft) +10, Survival
Talents: Basic Weapon Training (Universal), Pistol Weapon Training (Universal), Nerves of Steel
Weapons: Lasgun, Hand cannon, Knife
Armour: Guard flak armour
Gear: Micro-bead, Void suit
"""

SENESCHAL_SHEET = """Name: Odile Marsh
Career: Seneschal
Home World: Hive World
WS 31 BS 39 S 29 T 32 Ag 41 Int 49 Per 46 WP 36 Fel 45
Wounds: 10
Fate Points: 3
Total XP: 5,500   Spent XP: 5,250
Skills: Awareness, Barter, Commerce +10, Deceive, Dodge, Evaluate, Inquiry, Search
Talents: Basic Weapon Training (Universal), Pistol Weapon Training (Universal)
Weapons: Hellpistol, Knife
Armour: Xeno mesh
Gear: Auto quill, Data-slate
"""

NAVIGATOR_SHEET = """Name: Casimir Noll
Career: Navigator
Home World: Void Born
WS 28 BS 33 S 30 T 35 Ag 34 Int 51 Per 47 WP 50 Fel 30
Wounds: 11
Fate Points: 2
Total XP: 5,500   Spent XP: 5,500
Skills: Awareness, Forbidden Lore (Warp), Navigation (Stellar), Navigation (Warp) +10, Psyniscience
Talents: Pistol Weapon Training (Universal)
Weapons: Hellpistol, Staff
Armour: Xeno mesh
"""

# In the order of `SimulatedGuild.players`.
CHARACTER_SHEETS = (ROGUE_TRADER_SHEET, EXPLORATOR_SHEET, VOID_MASTER_SHEET, SENESCHAL_SHEET, NAVIGATOR_SHEET)
CHARACTER_NAMES = tuple(sheet.partition("\n")[0].removeprefix("Name: ") for sheet in CHARACTER_SHEETS)
