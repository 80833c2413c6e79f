"""The rules of play, and the presets that a galaxy is made with."""

from collections.abc import Mapping
from typing import Literal

from pydantic import Field

from shared.cells import INVENTORY_SLOTS
from shared.content.fields import Amount, Definition, Entry, Key

Level = Literal["off", "rare", "normal", "frequent", "extreme"]
RuleValue = bool | float | str
NO_STORY = "none"


class PlayRules(Definition):
    """Operators may change each of these while the galaxy runs."""

    flight: bool = Field(False, description="Players may fly.")
    free_travel: bool = Field(False, description="The galaxy map takes players to any world, with no ship.")
    free_chat: bool = Field(False, description="Chat needs no radio, and reaches the whole galaxy.")
    creative: bool = Field(False, description="Crafting, building and mining cost nothing.")
    harm: bool = Field(True, description="Players can be hurt, and their suits use up air, food and energy.")
    oxygen: Literal["off", "slow", "normal", "fast"] = Field("normal", description="How quickly air is used up.")
    hunger: bool = Field(True, description="Players must eat.")
    keep_inventory: bool = Field(True, description="Off, a player who dies leaves all but tools in a capsule.")
    animals: Level = Field("normal", description="How many animals there are.")
    machines: Level = Field("normal", description="How many hostile machines there are.")
    pvp: bool = Field(False, description="Players can hurt each other.")
    friendly_fire: bool = Field(False, description="Under `pvp`, allies can hurt each other too.")
    free_flight: bool = Field(True, description="Ships may launch.")
    ship_weapons: bool = Field(True, description="Ships may shoot at more than rocks. Off, nothing shoots at them.")
    asteroid_breaking: bool = Field(True, description="Ships may shoot rocks apart.")
    drones: Level = Field("normal", description="How many drones come for a pilot.")
    saucers: Level = Field("rare", description="How often a saucer comes with them.")
    keep_ship: bool = Field(True, description="Off, a ship that is shot down has gaps to fill before it flies again.")
    docking: Literal["off", "request", "free"] = Field("request", description="Whether the other pilot must agree.")
    vehicle_damage: float = Field(1.0, ge=0, le=100, description="A factor on all harm to and by packs' vehicles.")
    blast_damage: bool = Field(True, description="Those vehicles and their explosions break blocks.")
    disabled_vehicles: str = Field("", max_length=4_000, description="Their ids, with commas. They stay, inert.")
    pack_submissions: bool = Field(False, description="Players may send in packs, which wait for approval.")
    story: Key = Field("long_shift", description="The story that is told, or `none`. Each keeps its own score.")
    story_pace: Literal["slow", "normal", "fast"] = Field("normal", description="A factor on its score.")
    cheats: bool = Field(False, description="Admins may use the commands that change the game.")


class Preset(Entry, PlayRules):
    start_air: Literal["breathable", "toxic"] = "toxic"
    """Of the starter worlds."""
    ship: Key = "starter"
    start_aboard: bool = True
    """A newcomer's ship takes a free pad. Otherwise it waits in orbit."""
    tutorial: bool = True
    kit: tuple[Amount, ...] = Field(max_length=INVENTORY_SLOTS)
    """What a new player carries, one inventory slot each."""

    def with_rules(self, rules: Mapping[str, RuleValue]) -> "Preset":
        """A rule that only a newer release has is passed over."""
        return self.model_copy(update={name: rules[name] for name in PlayRules.model_fields if name in rules})
