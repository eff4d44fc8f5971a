"""The title and text of each `/help` guide, by topic."""

from bot.ui import SEPARATOR, ScreenPart, format_subtext

GUIDES: dict[str, tuple[str, list[ScreenPart]]] = {
    "first": (
        "Your first game",
        [
            t"There is nothing to set up: whoever runs the first command becomes the GM, with a frigate ready to sail.",
            t"1. Players come aboard with `/crew join`. The GM names a Captain with `/crew captain`.",
            t"2. `/warp travel days:12` plays out a voyage. It stops wherever someone must choose or roll.",
            t"3. `/explore planet` rolls a world that only the GM sees. **Post to channel** shows it to everyone.",
            t"4. `/discovery start difficulty:2` opens a site. Players press **Join team**, then **Draw card**.",
            t"5. `/campaign status` shows the ship, Profit Factor and what is waiting on whom.",
            SEPARATOR,
            t"`/campaign undo` reverses a mistake.",
            format_subtext("Already playing on paper? Pick “Moving a campaign in” below."),
        ],
    ),
    "moving": (
        "Moving a campaign in",
        [
            t"Each step is optional. The bot asks for a number when it first needs one.",
            t"1. `/crew import` reads a whole character from pasted text or a file. Check it, then press **Save**.",
            t"2. `/shipyard import` reads your ship from a pasted list. `/campaign books` adds the supplements' parts.",
            t"3. `/campaign adjust profit_factor_total:` sets Profit Factor, and `/campaign settings` the date.",
            t"4. `/colony add` enters a colony. Set **counted** if your Profit Factor already includes what it pays.",
            t"5. A GM's import fills vacant posts by career. `/crew captain` and `/crew post` change them.",
            t"6. `/npc add` records people and factions, and `/table import` your own tables.",
        ],
    ),
    "whole": (
        "A whole campaign",
        [
            t"All features share one ship, calendar and Profit Factor. Use as many of them as you like.",
            t"1. **Build** a ship with `/shipyard new`, and commission it.",
            t"2. **Chart** the stars with `/sector generate`, and press **Put the ship here**.",
            t"3. **Sail**: the Captain looks at a system on `/sector map`, and presses **Set sail**.",
            t"4. **Scan** the system on arrival. **Look closer** at a world, **Set course**, and **Survey** it.",
            t"5. **Go down**: the survey offers the GM **Plan an expedition**. `/explore trek` walks the world.",
            t"6. **Loot** goes to `/treasure hold`, and `/treasure acquire` buys what is missing.",
            t"7. **Fight** on foot with `/fight start`, or in the void with `/battle start`.",
            t"8. **Found a colony…** on a surveyed world. It pays once its `/endeavour` is complete.",
            t"9. **Let time pass** with `/campaign advance`. Colonies report every 90 days, and warn of trouble.",
        ],
    ),
    "running": (
        "Running the game",
        [
            t"- What a GM rolls stays private until **Post to channel**. 🔒 marks what players do not know.",
            t"- The **GM** button on a voyage, site, battle or colony shows its secrets and lets you change results.",
            t"- `/campaign status` lists what waits for an answer. `/campaign overview` adds what only you know.",
            t"- `/campaign session` starts the next game night, and gives back Fate Points.",
            t"- `/crew call` asks everyone for a test. `/crew xp` and `/campaign recap` end the night.",
            t"- `/campaign log` has every open roll, and `/campaign undo` takes back a recent action.",
            t"- `/campaign export` saves a backup, or a book to print. **Export** on a screen makes a handout.",
            t"- `/explore import` takes systems from Rogue Trader Generator Tools.",
        ],
    ),
    "fights": (
        "Fights and injuries",
        [
            t"- A GM presses **Start fight** wherever enemies appear, or uses `/fight start`.",
            t"- On your turn, pick a target and an action on the fight's message. It shows your target number first.",
            t"- When you are hit, you choose to Dodge or Parry. Standing orders make that choice for you.",
            t"- The GM plays all the foes with **Play foes' turns**, or one at a time.",
            t"- No explorer dies without the chance to burn a Fate Point.",
            t"- `/crew heal` treats the hurt, `/crew rest` removes Fatigue, and Wounds heal as days pass.",
            t"- `/psychic` uses a power, in a fight or outside one.",
        ],
    ),
    "post": (
        "Playing by post",
        [
            t"- Whoever a decision waits on is reminded once, after 24 hours.",
            t"- `/crew inbox` shows what waits on you, with its buttons, and what happened since you last acted.",
            t"- `/crew away` hands your rolls to the dice, or to another player.",
            t"- A GM changes the reminder, or sets a deadline, with `/campaign settings`.",
            t"- Under the **GM** button, **Roll for everyone left** moves a slow table on.",
        ],
    ),
    "roles": (
        "Who may do what",
        [
            t"**GM**: everything, including acting for a player. Only a GM creates worlds and sites or sees secrets.",
            t"**Captain**: makes the dynasty's decisions on voyages, refits and colonies.",
            t"**Explorer**: their own sheet, items and tests, and their part in a site or battle.",
            t"**Anyone else**: reads what has been revealed, and rolls dice.",
            t"Someone with Manage Server can always name or remove a GM, with `/campaign gm`.",
        ],
    ),
    "tests": (
        "Taking a test",
        [
            t"A test passes on a d100 at or under its target. Each full 10 under or over it is one degree.",
            t"- Your target comes from your sheet. If it is not there, the bot asks once and remembers it.",
            t"- Fatigue, conditions, talents, gear and your location all count, and each is named beside the roll.",
            t"- `/test skill:Dodge` makes any test yourself, and `/roll` rolls any dice.",
            t"- **Adjust…** corrects that number, adds a modifier, or takes a d100 that you rolled by hand.",
            t"- **Crew rolls** lets the ship's crew take a ship's test, using its Crew Rating.",
            t"- If you fail with a Fate Point left, nothing happens until you re-roll or accept the failure.",
            t"- The **GM** button lets a GM pass, fail or skip any test.",
        ],
    ),
}
