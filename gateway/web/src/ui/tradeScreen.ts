/** An open trade: both offers, and who has agreed to them. Leaving the screen calls it off. */

import type { Game } from "../game";
import type { Dealings } from "../play/dealings";
import { unpacked } from "../play/staging";
import { INVENTORY_SLOTS, type Trade } from "../protocol/messages.gen";
import type { View } from "../render/view";
import { clamp } from "../world/ways";
import { Basket } from "./basket";
import { button, el, fill, setText, whenChanged } from "./dom";
import { Outcome } from "./outcome";
import { Prices } from "./prices";
import type { Screen } from "./screens";
import { say } from "./words";

/** After the partner has changed their offer, so that a click that was on its way cannot agree to the new one. */
const PAUSE_MS = 1_500;

export function tradeScreen(game: Game, view: View, dealings: Dealings, opened: Trade, close: () => void): Screen {
  const [basket, prices, outcome] = [
    new Basket(game, view, INVENTORY_SLOTS),
    new Prices(game, view),
    new Outcome(game),
  ];
  const [theirs, alert, name] = [el("div.picked"), el("p.altered", { role: "alert" }), opened.partner];
  const [ownMark, theirMark] = [el("p.mark"), el("p.mark")];
  const own = game.belongings.progress.knowledge;
  const knowledge = el("input", { type: "number", min: "0", max: String(own), value: "0" });
  let [shown, teaches, changedMs] = [opened, 0, -Infinity];

  const offer = () => outcome.ask({ type: "offer", stacks: basket.staging.packed, knowledge: teaches });
  basket.onChange = offer;
  knowledge.onchange = () => {
    teaches = clamp(Math.floor(knowledge.valueAsNumber || 0), 0, own);
    knowledge.value = String(teaches);
    offer();
  };
  const agree = () => outcome.ask({ type: "confirm_trade", revision: shown.revision }, () => setText(alert, ""));
  const confirm = button(say("ui.trade.confirm"), agree, ".main");
  const theirSide = ({ gets, learns }: Trade) => JSON.stringify([gets, learns]);

  function drawTheirs(before: Trade): void {
    const earlier = before.gets.map(String);
    const rows = unpacked(shown.gets).map((stack) => prices.row(stack));
    for (const [n, row] of rows.entries()) row.classList.toggle("new", !earlier.includes(String(shown.gets[n])));
    const kept = shown.gets.map(([item]) => item);
    const gone = unpacked(before.gets).filter(({ item }) => !kept.includes(item));
    const lesson = el("div.row", {}, el("span.label", {}, say("ui.trade.knowledge")), `+ ${shown.learns}`);
    lesson.classList.toggle("new", shown.learns !== before.learns);
    fill(
      theirs,
      ...rows,
      shown.learns + before.learns > 0 && lesson,
      !rows.length && !shown.learns && el("p.dim", {}, say("ui.basket.nothing")),
      ...gone.map((stack) => el("del", {}, prices.row(stack))),
    );
  }

  const drawMarks = whenChanged(
    () => [shown.confirmed, shown.partner_confirmed],
    () => {
      for (const [mark, isConfirmed] of [
        [ownMark, shown.confirmed],
        [theirMark, shown.partner_confirmed],
      ] as const) {
        setText(mark, say(isConfirmed ? "ui.trade.confirmed" : "ui.trade.unconfirmed"));
        mark.parentElement?.classList.toggle("agreed", isConfirmed);
      }
    },
  );

  const update = () => {
    const before = shown;
    shown = dealings.trade ?? shown;
    if (theirSide(shown) !== theirSide(before)) {
      changedMs = performance.now();
      setText(alert, say("ui.trade.changed", { name }));
      drawTheirs(before);
    }
    basket.update();
    drawMarks();
    const isAsShown = JSON.stringify([basket.staging.packed, teaches]) === JSON.stringify([shown.gives, shown.teaches]);
    const isEmpty = !(shown.gives.length || shown.gets.length || shown.teaches || shown.learns);
    confirm.disabled = shown.confirmed || isEmpty || !isAsShown || performance.now() - changedMs < PAUSE_MS;
  };

  drawTheirs(opened);
  const teaching = el("label.row", { title: say("ui.trade.about_teaching") }, say("ui.trade.teach"), knowledge);
  const sides = el(
    "div.sides",
    {},
    el("section.side", {}, el("h3", {}, say("ui.trade.gives")), basket.picked, own > 0 && teaching, ownMark),
    el("section.side.theirs", {}, el("h3", {}, say("ui.trade.gets")), theirs, theirMark),
  );
  const answers = el("div.answers", {}, confirm, button(say("ui.trade.cancel"), close));
  return {
    name: "trade",
    title: say("ui.trade.title", { name }),
    content: [el("div.columns", {}, basket.grid, el("section", {}, sides, alert, answers, outcome.root))],
    update,
    onLeave: () => dealings.trade && game.session.submit({ type: "end_trade" }, () => {}),
  };
}
