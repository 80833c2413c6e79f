"""The rules of play, and the presets that a galaxy is made with."""

from collections.abc import Mapping
from typing import Literal

from pydantic import Field

from shared.cells import INVENTORY_SLOTS
from shared.content.fields import Amount, Definition, Entry, Key

Level = Literal["off", "rare", "normal", "frequent", "extreme"]
RuleValue = bool | str


class PlayRules(Definition):
    """Operators may change each of these while the galaxy runs."""

    flight: bool = Field(False, description="Players may fly.")
    free_travel: bool = Field(False, description="The galaxy map takes players to any body.")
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
    cheats: bool = Field(False, description="Admins may use the commands that change the game.")


class Preset(Entry, PlayRules):
    start_air: Literal["breathable", "toxic"] = "toxic"
    """Of the starter worlds."""
    ship: Key = "starter"
    start_aboard: bool = True
    """A newcomer's ship takes a free pad. Otherwise it waits in orbit."""
    kit: tuple[Amount, ...] = Field(max_length=INVENTORY_SLOTS)
    """What a new player carries, one inventory slot each."""

    def with_rules(self, rules: Mapping[str, RuleValue]) -> "Preset":
        """A rule that only a newer release has is passed over."""
        return self.model_copy(update={name: rules[name] for name in PlayRules.model_fields if name in rules})
