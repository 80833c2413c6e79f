"""Trade between two players who stand near each other. The swap changes both in one commit."""

from shared.cells import Inventory, Stack
from shared.protocol.limits import TRADE_BLOCKS
from shared.protocol.reasons import Reason
from shared.protocol.social import AskTrade, ConfirmTrade, EndTrade, Offer, Trade, TradeAsked, TradeEnded
from world_shard.sim.access import LAG_SLACK_BLOCKS, Verdict
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.cooldowns import cool_down, is_ready
from world_shard.sim.inventory import give_all, take_alike
from world_shard.sim.ledger import changing
from world_shard.sim.life.targets import check_target
from world_shard.sim.player import Player
from world_shard.sim.social.deal import Side
from world_shard.sim.story.tutorial import note_deed
from world_shard.sim.world import World

_ASKED_S, _PAUSE_S = 30.0, 2.0
_CHECK_TICKS = 10


def ask_trade(world: World, player: Player, intent: AskTrade) -> Verdict:
    if refusal := check_target(world, player, intent, TRADE_BLOCKS):
        return refusal
    if (other := world.players.get(intent.entity)) is None or other.final_place is not None:
        return Reason.NOTHING_THERE
    if not _are_near(world, player, other):
        return Reason.OUT_OF_REACH
    if player in world.deals or other in world.deals:
        return Reason.ALREADY_TRADING
    handle, until_s = other.hands.trade_wish
    if handle == player.handle and world.now_s < until_s:
        other.hands.trade_wish = player.hands.trade_wish = 0, 0.0
        world.deals[player], world.deals[other] = Side(other.handle), Side(player.handle)
        _revise(world, player, other)
        return None
    if not is_ready(world, player, AskTrade.NAME):
        return Reason.COOLING_DOWN
    cool_down(world, player, AskTrade.NAME, _PAUSE_S)
    player.hands.trade_wish = other.handle, world.now_s + _ASKED_S
    world.tell(other, TradeAsked(player.slot, player.name))
    return None


def offer(world: World, player: Player, intent: Offer) -> Verdict:
    if (partner := _partner_of(world, player)) is None:
        return Reason.NOT_TRADING
    stacks = tuple(Stack(*fields) for fields in intent.stacks)
    if take_alike(player.inventory, stacks) is None:
        return Reason.NOT_IN_INVENTORY
    if intent.knowledge > _teachable(player, partner):
        return Reason.NOTHING_TO_TEACH
    side = world.deals[player]
    side.stacks, side.knowledge = stacks, intent.knowledge
    _revise(world, player, partner)
    return None


def confirm(world: World, player: Player, intent: ConfirmTrade) -> Verdict:
    if (partner := _partner_of(world, player)) is None:
        return Reason.NOT_TRADING
    own, theirs = world.deals[player], world.deals[partner]
    if intent.revision != own.revision:
        return Reason.OFFER_CHANGED
    if isinstance(own_after := _after_swap(world, player, own, theirs), Reason):
        return own_after
    if not theirs.is_confirmed:
        own.is_confirmed = True
        _show(world, player, partner)
        return None
    if isinstance(their_after := _after_swap(world, partner, theirs, own), Reason):
        _revise(world, player, partner)
        return Reason.PARTNER_CANNOT
    learnt, taught = min(theirs.knowledge, _teachable(partner, player)), min(own.knowledge, _teachable(player, partner))
    _receive(world, player, own_after, learnt)
    with changing(world, partner, ConfirmTrade.NAME):
        _receive(world, partner, their_after, taught)
    for each in (player, partner):
        _close(world, each, swapped=True)
    return None


def end_trade(world: World, player: Player, intent: EndTrade) -> Verdict:
    if (partner := _partner_of(world, player)) is None:
        return Reason.NOT_TRADING
    for each in (player, partner):
        _close(world, each, swapped=False)
    return None


def part_traders(world: World, inbox: Inbox, outbox: Outbox) -> None:
    if world.deals and world.tick % _CHECK_TICKS == 0:
        for player in [player for player in world.deals if _partner_of(world, player) is None]:
            _close(world, player, swapped=False)


def _partner_of(world: World, player: Player) -> Player | None:
    """None unless both can still trade."""
    side = world.deals.get(player)
    if side is None or player.final_place is not None or (partner := world.player_at(side.partner)) is None:
        return None
    is_mutual = partner in world.deals and world.deals[partner].partner == player.handle
    is_alive = player not in world.dying and partner not in world.dying
    return partner if is_mutual and is_alive and _are_near(world, player, partner) else None


def _are_near(world: World, player: Player, other: Player) -> bool:
    here, there = world.standing_place(player), world.standing_place(other)
    return world.torus.distance(here, there) <= TRADE_BLOCKS + LAG_SLACK_BLOCKS


def _teachable(teacher: Player, pupil: Player) -> int:
    """Knowledge never falls, so over time too a pupil gets no more than their teacher has."""
    return max(teacher.progress.knowledge - pupil.progress.knowledge, 0)


def _after_swap(world: World, player: Player, own: Side, theirs: Side) -> Inventory | Reason:
    if (rest := take_alike(player.inventory, own.stacks)) is None:
        return Reason.NOT_IN_INVENTORY
    return give_all(rest, theirs.stacks, world.rules) or Reason.INVENTORY_FULL


def _receive(world: World, player: Player, inventory: Inventory, knowledge: int) -> None:
    player.inventory = inventory
    note_deed(world, player, "deal")
    if knowledge:
        player.progress = player.progress._replace(knowledge=player.progress.knowledge + knowledge)


def _revise(world: World, player: Player, partner: Player) -> None:
    revision = next(world.revisions)
    for each in (player, partner):
        world.deals[each].revision, world.deals[each].is_confirmed = revision, False
    _show(world, player, partner)


def _show(world: World, player: Player, partner: Player) -> None:
    """Held like an answer, so that it keeps its order among them."""
    for one, other in ((player, partner), (partner, player)):
        own, theirs = world.deals[one], world.deals[other]
        terms = own.stacks, theirs.stacks, own.knowledge, theirs.knowledge
        world.tell_once_stored(one, Trade(other.name, own.revision, *terms, own.is_confirmed, theirs.is_confirmed))


def _close(world: World, player: Player, swapped: bool) -> None:
    del world.deals[player]
    if player.final_place is None:
        world.tell_once_stored(player, TradeEnded(swapped))
