/** Opens the screens for dealings with others and with the story, and shows what comes of them. */

import type { Game } from "../game";
import type { View } from "../render/view";
import type { Action, Settings } from "../store/settings";
import type { Chat } from "./chat";
import { el } from "./dom";
import { playerScreen } from "./playerScreen";
import type { Screens } from "./screens";
import { shipScreen } from "./shipScreen";

export class Desk {
  readonly root = el("div.desk");
  readonly actions: Partial<Record<Action, () => void>> = {
    ship: () => this.screens.open(shipScreen(this.game, () => this.screens.close())),
  };

  constructor(
    readonly game: Game,
    readonly view: View,
    readonly screens: Screens,
    readonly chat: Chat,
    readonly settings: Settings,
    readonly flash: (text: string) => void,
  ) {}

  /** The player has used an entity. Returns whether it is one for the desk: another player, or a relic. */
  meet(_entity: number): boolean {
    return false;
  }

  openPlayer(name: string): void {
    if (name !== this.game.session.welcome?.name)
      this.screens.open(playerScreen(name, this.game.session, this.chat, () => this.screens.close()));
  }

  update(_elapsedS: number): void {}
}
