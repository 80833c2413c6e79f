/** Connects a right click, on a block, a creature or with an item, to its intent or its screen. */

import type { Game } from "../game";
import type { Wish } from "../net/numbered";
import { FACTORY, MARKET } from "../play/means";
import type { BlockType } from "../protocol/messages.gen";
import type { View } from "../render/view";
import type { Settings } from "../store/settings";
import type { Other } from "../world/others";
import type { Point } from "../world/torus";
import { barterScreen } from "./barterScreen";
import { containerScreen } from "./containerScreen";
import { craftingScreen } from "./craftingScreen";
import { creativeScreen } from "./creativeScreen";
import { factoryScreen } from "./factoryScreen";
import { effectsOf } from "./itemFacts";
import { keyNames } from "./keyNames";
import { beamScreen, landmarkScreen } from "./landmarkScreen";
import { factsOf, type Meeting, meetingWith, nameOfSpecies } from "./meeting";
import { missionsScreen } from "./missionsScreen";
import type { Screen, Screens } from "./screens";
import { talkScreen } from "./talkScreen";
import { companionScreen, tamingScreen } from "./tamingScreen";
import { listOf, nameOf, say } from "./words";

export class Uses {
  /** Another player or a relic is used. */
  onDealing: (entity: number) => void = () => {};
  onAirlock: () => void = () => {};
  private readonly close = () => this.screens.close();

  constructor(
    private readonly game: Game,
    private readonly view: View,
    private readonly screens: Screens,
    private readonly settings: Settings,
    private readonly tell: (text: string) => void,
  ) {
    const { hands, encounters, belongings } = game;
    hands.onUse = (spot, block) => this.use(spot, block);
    hands.onActivate = (slot, aimed) => this.activate(slot, aimed);
    hands.isScanned = ({ key }) => belongings.progress.scanned.includes(`block.${key}`);
    hands.onScan = ([x, y, z], block, slot) =>
      this.scan({ type: "scan", x, y, z, slot }, nameOf("block", block.key), this.factsOf(block));
    encounters.onMeet = (encounter) => {
      const meeting = meetingWith(game, encounter);
      if (meeting) this.meet(meeting, encounter.other);
      return meeting !== null;
    };
  }

  get recipeBook(): Screen {
    return (this.game.session.rules.creative ? creativeScreen : craftingScreen)(this.game, this.view);
  }

  /** A refusal is told as that of a placing is. */
  ask(wish: Wish, onDone: () => void = () => {}): void {
    this.game.walker.report();
    this.game.session.submit(wish, (refusal) => (refusal ? this.game.hands.onRefusal(refusal) : onDone()));
  }

  private use(spot: Point, block: BlockType): void {
    const [{ game, view, screens, close }, [x, y, z]] = [this, spot];
    if (block.slots || block.use === "hold")
      this.ask(
        { type: "open", x, y, z },
        () => screens.isOpen || screens.open(containerScreen(game, view, spot, block, close)),
      );
    else if (block.station === FACTORY) screens.open(factoryScreen(game, view, spot));
    else if (block.station === MARKET) screens.open(barterScreen(game, view, nameOf("block", block.key), null));
    else if (block.use === "airlock") this.onAirlock();
    else if (block.station) screens.open(this.recipeBook);
    else if (block.use === "missions") screens.open(missionsScreen(game, view));
    else if (block.landmark)
      screens.open((block.landmark === "beam" ? beamScreen : landmarkScreen)(game, spot, block, close));
    else this.ask({ type: "use", x, y, z });
  }

  private activate(slot: number, aimed: Point | null): void {
    const item = this.game.hands.selectedItem;
    if (item?.use === "blast" && !aimed) this.game.hands.onRefusal("out_of_reach");
    else
      this.ask({ type: "activate", slot, at: item?.use === "blast" ? aimed : null }, () => {
        if (item?.use === "consume") this.tell(`${nameOf("item", item.key)}: ${effectsOf(item).join(", ")}`);
        if (item?.use === "deploy") this.tell(say("ui.vehicle.deployed", keyNames(this.settings)));
      });
  }

  private meet(meeting: Meeting, other: Other): void {
    const { game, view, screens, close } = this;
    const whom = { seen_in: game.session.visit, entity: other.entity };
    const species = game.survey.species.get(other.model);
    if (meeting === "mount") this.ask({ type: "ride", step: "mount" });
    else if (meeting === "deal" || meeting === "examine") this.onDealing(other.entity);
    else if (meeting === "talk") screens.open(talkScreen(game, view, other));
    else if (meeting === "tame") screens.open(tamingScreen(game, view, other, close));
    else if (meeting === "companion") screens.open(companionScreen(game, other, close));
    else if (species)
      this.scan(
        { type: "scan_creature", ...whom, slot: game.inventory.selected },
        nameOfSpecies(species),
        factsOf(species),
      );
  }

  scan(wish: Wish, name: string, facts: string[]): void {
    const { session, belongings, hands, walker } = this.game;
    const before = belongings.progress.knowledge;
    walker.report();
    session.submit(wish, (refusal) => {
      if (refusal && refusal !== "already_known") return hands.onRefusal(refusal);
      const count = belongings.progress.knowledge - before;
      this.tell([refusal ? say("ui.scan.known", { name }) : say("ui.scan.new", { name, count }), ...facts].join(" "));
    });
  }

  private factsOf({ id, drops, tier }: BlockType): string[] {
    const flora = this.game.survey.flora.get(id);
    return [
      flora && say("ui.scan.flora", { name: flora.name }),
      drops.length > 0 && say("ui.scan.drops", { items: listOf(drops) }),
      flora?.fruit && say(flora.toxic ? "ui.scan.toxic_fruit" : "ui.scan.fruit", { name: nameOf("item", flora.fruit) }),
      tier > 0 && say("ui.scan.tier", { tier }),
    ].filter((fact): fact is string => Boolean(fact));
  }
}
