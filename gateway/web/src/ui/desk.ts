/** Opens the screens for dealings with others and with the story, and shows what comes of them. */

import "./desk.css";
import type { Game } from "../game";
import { Dealings } from "../play/dealings";
import { type Mail, REACHES, type Trade } from "../protocol/messages.gen";
import type { View } from "../render/view";
import type { Action, Settings } from "../store/settings";
import { figureOf } from "../world/catalogue";
import { Approaches } from "./approaches";
import type { Chat } from "./chat";
import { type Child, el, whenChanged } from "./dom";
import { keyNames } from "./keyNames";
import { meetingWith } from "./meeting";
import { Narrator } from "./narrator";
import { letter, peopleScreen } from "./peopleScreen";
import { playerScreen } from "./playerScreen";
import { Prices } from "./prices";
import type { Screen, Screens } from "./screens";
import { shipScreen } from "./shipScreen";
import { Tidings } from "./tidings";
import { tradeScreen } from "./tradeScreen";
import { nameOf, say } from "./words";

export class Desk {
  private readonly tidings = new Tidings();
  readonly root = el("div.desk", {}, this.tidings.root);
  readonly actions: Partial<Record<Action, () => void>> = {
    ship: () => this.screens.open(shipScreen(this.game, this.view, this.close)),
    people: () => this.openPeople(),
    journal: () => this.narrator.openJournal(),
  };
  readonly dealings: Dealings;
  private readonly narrator: Narrator;
  private readonly close = () => this.screens.close();
  private readonly showReach = whenChanged(
    () => [this.game.inventory.version, this.game.session.rules.free_chat],
    () => this.chat.showReach(this.reach),
  );
  private trading: Screen | null = null;

  constructor(
    private readonly game: Game,
    private readonly view: View,
    private readonly screens: Screens,
    private readonly chat: Chat,
    private readonly settings: Settings,
    flash: (text: string) => void,
  ) {
    const { dispatch } = game.session;
    this.dealings = new Dealings(game.session);
    this.narrator = new Narrator(game, screens, settings, this.tidings, flash);
    dispatch.on("mail", (mail) => this.deliver(mail));
    dispatch.on("trade_asked", ({ name }) => {
      if (chat.blocked.has(name)) this.dealings.askers.delete(name);
      else this.request(say("ui.trade.asked", { name }));
    });
    dispatch.on("trade", (trade) => this.trading ?? this.beginTrade(trade));
    dispatch.on("trade_ended", ({ swapped }) => this.endTrade(say(swapped ? "ui.trade.done" : "ui.trade.off")));
    dispatch.on("entered", () => this.trading && this.endTrade(nameOf("reason", "not_trading")));
  }

  /** The player has used an entity. Returns whether anything has come of it. */
  meet(entity: number): boolean {
    const other = this.game.others.all.get(entity);
    const meeting = other && meetingWith(this.game, { other });
    if (other && meeting === "deal") this.openPlayer(other.name);
    else if (other && meeting === "examine") this.narrator.examine(other);
    else return false;
    return true;
  }

  openPlayer(name: string): void {
    const { session } = this.game;
    if (name !== session.welcome?.name)
      this.screens.open(playerScreen(name, session, this.chat, this.dealings, this.approaches(), this.close));
  }

  update(elapsedS: number): void {
    this.dealings.advance(elapsedS);
    this.showReach();
  }

  private get reach(): string | undefined {
    const { inventory, catalogue, session } = this.game;
    const radios = [...inventory.totals.keys()].map((item) => figureOf(catalogue.items.get(item), "radio"));
    return REACHES[session.rules.free_chat ? REACHES.length - 1 : Math.max(0, ...radios) - 1];
  }

  private approaches(): Approaches {
    return new Approaches(this.game, this.dealings, (name) => {
      this.close();
      this.chat.beginWhisper(name);
    });
  }

  private openPeople(): void {
    this.tidings.dismiss("request");
    const [own, prices] = [this.game.session.welcome?.name ?? "", new Prices(this.game, this.view)];
    this.screens.open(peopleScreen(own, this.dealings, this.approaches(), prices, (name) => this.openPlayer(name)));
  }

  private request(...content: Child[]): void {
    this.tidings.post(...content, el("small.dim.request", {}, say("ui.people.answer", keyNames(this.settings))));
  }

  private deliver(mail: Mail): void {
    if (mail.subject.startsWith("ally_") && this.chat.blocked.has(mail.about)) return;
    const content = letter(mail, new Prices(this.game, this.view));
    if (mail.subject === "ally_asked") this.request(...content);
    else this.tidings.post(...content);
  }

  private beginTrade(trade: Trade): void {
    this.tidings.dismiss("request");
    this.trading = tradeScreen(this.game, this.view, this.dealings, trade, this.close);
    this.screens.open(this.trading);
  }

  private endTrade(words: string): void {
    if (this.screens.isShowing(this.trading)) this.close();
    this.trading = null;
    this.tidings.post(words);
  }
}
