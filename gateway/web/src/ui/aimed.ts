/** Names what the player looks at, and says what a right click would do. */

import type { Game } from "../game";
import type { Target } from "../play/aim";
import { isActivated } from "../play/hands";
import { MARKET } from "../play/means";
import { gapsOf } from "../play/wrecks";
import { type BlockType, CONTAINER_BLOCKS, DOOR_BLOCKS } from "../protocol/messages.gen";
import type { Settings } from "../store/settings";
import { AIR } from "../world/chunk";
import type { Other } from "../world/others";
import type { Point } from "../world/torus";
import { along } from "../world/ways";
import { titleOf } from "./craftNames";
import { el, setText } from "./dom";
import { keyNames } from "./keyNames";
import { meetingWith, temperOf } from "./meeting";
import { titleOfRig } from "./rigs/rigScreen";
import { nameOf, say } from "./words";

export class Aimed {
  private readonly name = el("div.aimed");
  private readonly health = el("progress", { max: 1 });
  readonly root = el("div.sighted", {}, this.name, this.health);
  readonly hint = el("div.hint");

  constructor(
    private readonly game: Game,
    private readonly settings: Settings,
  ) {}

  update(): void {
    const { encounters, hands, gunnery } = this.game;
    const other = (gunnery.target ?? encounters.target)?.other;
    setText(
      this.name,
      other ? this.describeOther(other) : hands.target?.cell.block ? this.describeBlock(hands.target) : "",
    );
    [this.health.hidden, this.health.value] = [!other || other.health >= 1, other?.health ?? 1];
    const deed = this.rightClick();
    setText(this.hint, deed && say("ui.hint.right_click", { deed }));
    this.describeErrand();
  }

  /** It comes before whatever else is aimed at. */
  private describeErrand(): void {
    const { rig, errand, isRanging } = this.game.approach;
    const hint = isRanging ? "spot" : errand === "deploy" && !this.game.approach.site ? "where" : errand;
    if (hint) setText(this.hint, say(`ui.rig.hint.${hint}`, keyNames(this.settings)));
    if (!rig) return;
    setText(this.name, [titleOfRig(rig), rig.owner, !rig.health && say("ui.rig.wreck")].filter(Boolean).join(" · "));
    [this.health.hidden, this.health.value] = [rig.health >= 1, rig.health];
  }

  private describeOther(other: Other): string {
    const { survey, belongings, gunnery } = this.game;
    const species = survey.species.get(other.model);
    const isKnown = species && other.kind === "animal" && belongings.progress.scanned.includes(species.key);
    const role =
      other.kind === "vendor"
        ? say("ui.barter.vendor", { name: nameOf("vendor", other.model) })
        : other.kind === "settler" && say("ui.settler");
    const isTooFar = other === gunnery.target?.other && gunnery.isFairGame(other) && !gunnery.prey;
    const owner = (other.kind === "companion" || other.kind === "vehicle") && other.name;
    return [titleOf(this.game, other), role, owner, isKnown && temperOf(species), isTooFar && say("ui.flight.too_far")]
      .filter(Boolean)
      .join(" · ");
  }

  private describeBlock({ spot, cell, normal }: Target): string {
    const { catalogue, belongings, streaming, survey } = this.game;
    const [{ key }, mark] = [
      catalogue.block(cell.block),
      belongings.landmarks.get(streaming.terrain.torus.wrap(spot).join()),
    ];
    const gapAt = (at: Point) =>
      gapsOf(this.game).find((gap) => gap.slice(0, 3).join() === streaming.terrain.torus.wrap(at).join());
    const [wrong, open] = [gapAt(spot), gapAt(along(spot, normal, 1))];
    const gap = wrong ?? open;
    const need =
      gap &&
      say(wrong ? "ui.flight.replace" : "ui.flight.fill", { name: nameOf("block", catalogue.block(gap[3]).key) });
    const flora = belongings.progress.scanned.includes(`block.${key}`) ? survey.flora.get(cell.block) : undefined;
    return [nameOf("block", key), flora?.name, flora?.toxic && say("ui.toxic"), mark?.label, mark?.owner, need]
      .filter(Boolean)
      .join(" · ");
  }

  private rightClick(): string {
    const { encounters, hands, catalogue, belongings, gunnery } = this.game;
    if (gunnery.chore) return say(`ui.hint.${gunnery.chore}`);
    if (hands.target?.cell.block === AIR.block) return say("ui.hint.found");
    const [meeting, item] = [encounters.target && meetingWith(this.game, encounters.target), hands.selectedItem];
    if (meeting === "scan" && belongings.progress.scanned.includes(encounters.target?.other.model ?? "")) return "";
    if (meeting === "talk" && encounters.target?.other.kind === "vendor") return say("ui.hint.barter");
    if (meeting) return say(`ui.hint.${meeting}`);
    const block = hands.target && catalogue.block(hands.target.cell.block);
    if (block && item?.scan && !hands.isScanned(block)) return say("ui.hint.scan");
    if (block && hands.mayUse(block) && (hands.target?.blocks ?? 0) <= (block.door ? DOOR_BLOCKS : CONTAINER_BLOCKS))
      return nameOf("ui.hint", deedAt(block));
    return item && isActivated(item) ? `${say("ui.hint.use")} (${nameOf("item", item.key)})` : "";
  }
}

function deedAt({ use, door, slots, landmark, station }: BlockType): string {
  if (station === MARKET) return "barter";
  if (landmark && !station && !slots) return landmark === "beam" ? "beam" : "name";
  return use ?? (door ? "swing" : slots ? "open" : "use");
}
