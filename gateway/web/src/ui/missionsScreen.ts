/** The missions: the player's own, a board's contracts, those posted in the galaxy, and posting one. */

import type { Game } from "../game";
import { standingsOf } from "../play/missions";
import type { View } from "../render/view";
import { Briefs } from "./briefs";
import { Chooser } from "./chooser";
import { button, el, setText, whenChanged } from "./dom";
import { flavourLine } from "./flavour";
import { postingForm } from "./postingForm";
import { Prices } from "./prices";
import type { Screen } from "./screens";
import { type Pane, Tabs } from "./tabs";
import { nameOf, say } from "./words";

const FILTERS = ["all", "own", "galaxy"] as const;
type Filter = (typeof FILTERS)[number];

export function missionsScreen(game: Game, view: View): Screen {
  const [prices, { belongings, session }] = [new Prices(game, view), game];
  let filter: Filter = "all";

  function shelf(): [Chooser, Briefs] {
    const chooser = new Chooser(game);
    return [chooser, new Briefs(game, prices, chooser.outcome)];
  }

  function missions(): Pane {
    const [chooser, briefs] = shelf();
    const draw = () => {
      const standings = standingsOf(game.catalogue.missions.values(), belongings.missions, (item) =>
        prices.means.count(item),
      );
      const jobs = [...belongings.jobs.values()].map((job) => briefs.job(job));
      chooser.show([...jobs, ...standings.map((standing) => briefs.mission(standing))]);
    };
    return { content: [chooser.root], update: whenChanged(() => prices.means.key, draw) };
  }

  function contracts(): Pane {
    const [chooser, briefs] = shelf();
    const board = () => prices.means.standingBoards.at(0);
    const read = whenChanged(
      () => [board(), session.visit],
      () => {
        const at = board();
        if (at) chooser.outcome.ask({ type: "read_board", at });
      },
    );
    const draw = whenChanged(
      () => [prices.means.key, belongings.contracts],
      () => {
        const [at, told] = [board(), belongings.contracts];
        const offers =
          at && String(told?.at) === String(at) ? told?.offers.map((each) => briefs.contract(at, each)) : [];
        chooser.show(offers ?? [], at ? "…" : say("ui.jobs.no_board"));
      },
    );
    const update = () => {
      read();
      draw();
    };
    return { content: [chooser.root], update };
  }

  function posted(): Pane {
    const [chooser, briefs] = shelf();
    /** Where each page so far begins. */
    let starts = [0];
    const choices = FILTERS.map((each) =>
      button(say(`ui.jobs.filter.${each}`), () => {
        [filter, starts] = [each, [0]];
      }),
    );
    const newer = button(say("ui.jobs.newer"), () => starts.pop());
    const older = button(say("ui.jobs.older"), () => starts.push(belongings.page?.before ?? 0));
    const number = el("span.dim");
    const browse = whenChanged(
      () => [filter, starts, belongings.letters, session.visit],
      () => {
        const poster = { all: null, own: session.welcome?.name ?? null, galaxy: "" }[filter];
        belongings.page = null;
        session.send({ type: "browse", before: starts.at(-1) ?? 0, poster });
      },
    );
    const draw = whenChanged(
      () => [prices.means.key, belongings.page],
      () => {
        const { page } = belongings;
        const empty = page?.refusal ? nameOf("reason", page.refusal) : say("ui.jobs.none");
        // The last page stays while the next is on its way, and with it what is chosen.
        if (page)
          chooser.show(
            page.postings.map((posting) => briefs.posting(posting)),
            empty,
          );
      },
    );
    const update = () => {
      browse();
      draw();
      // One question at a time, since two could be answered in either order.
      const { page } = belongings;
      for (const [n, choice] of choices.entries())
        Object.assign(choice, { disabled: !page, ariaPressed: String(FILTERS[n] === filter) });
      [newer.disabled, older.disabled] = [!page || starts.length < 2, !page?.before];
      setText(number, say("ui.jobs.page", { count: starts.length }));
    };
    return {
      content: [el("div.row.paging", {}, ...choices, el("span.label"), newer, number, older), chooser.root],
      update,
    };
  }

  const post = () =>
    postingForm(game, view, () => {
      filter = "own";
      tabs.show("posted");
    });
  const tabs: Tabs<"missions" | "contracts" | "posted" | "post"> = new Tabs(
    { missions, contracts, posted, post },
    (name) => say(`ui.tab.${name}`),
    prices.means.standingBoards.length && !belongings.jobs.size && !belongings.missions.active.length
      ? "contracts"
      : "missions",
  );
  const update = (elapsedS: number) => {
    prices.update(elapsedS);
    tabs.update(elapsedS);
  };
  const note = flavourLine(game.session, "board");
  return { name: "missions", title: say("ui.action.missions"), content: [tabs.root, note], update };
}
