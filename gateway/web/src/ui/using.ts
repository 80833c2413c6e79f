/** What a right click does with a station, a container or a landmark, or with a scanner in hand. */

import type { Game } from "../game";
import type { BlockType } from "../protocol/messages.gen";
import type { View } from "../render/view";
import type { Point } from "../world/torus";
import { containerScreen } from "./containerScreen";
import { craftingScreen } from "./craftingScreen";
import { landmarkScreen } from "./landmarkScreen";
import type { Screens } from "./screens";
import { nameOf, say } from "./words";

export function connectUses(game: Game, view: View, screens: Screens, tell: (text: string) => void): void {
  const [{ hands, session }, close] = [game, () => screens.close()];
  hands.onUse = (spot, block) => {
    const [x, y, z] = spot;
    if (block.station) screens.open(craftingScreen(game, view));
    else if (block.landmark) screens.open(landmarkScreen(game, spot, block, close));
    else
      session.submit({ type: "open", x, y, z }, (refusal) => {
        if (refusal) hands.onRefusal(refusal);
        else if (!screens.isOpen) screens.open(containerScreen(game, view, spot, block, close));
      });
  };
  hands.onScan = ([x, y, z]: Point, block, slot) => {
    const count = game.catalogue.items.get(game.inventory.at(slot)?.item ?? "")?.scan ?? 0;
    session.submit({ type: "scan", x, y, z, slot }, (refusal) => {
      if (refusal && refusal !== "already_known") return hands.onRefusal(refusal);
      const name = nameOf("block", block.key);
      tell([refusal ? say("ui.scan.known", { name }) : say("ui.scan.new", { name, count }), ...facts(block)].join(" "));
    });
  };
}

function facts({ drops, tier }: BlockType): string[] {
  const items = drops.map(([item, amount]) => `${amount} × ${nameOf("item", item)}`).join(", ");
  return [items && say("ui.scan.drops", { items }), tier ? say("ui.scan.tier", { tier }) : ""].filter(Boolean);
}
