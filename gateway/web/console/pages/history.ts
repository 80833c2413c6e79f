/** Who changed what, and rolling it back. */

import { type Child, el } from "../../src/ui/dom";
import { call, get } from "../api";
import { action, badge, card, field, form, hint, live, moment, playerLink, table, type Values } from "../widgets";

interface Edit {
  at: string;
  world: string;
  x: number;
  y: number;
  z: number;
  player: string | null;
  rollback: number | null;
  rolled_back_by: number | null;
  before: { block: string };
  after: { block: string };
}

interface Rollback {
  id: number;
  at: string;
  scope: string;
  undone_by: number | null;
  edits: number;
  restored: number;
  skipped: number;
}

export function history(player: string): Child[] {
  let asked: Values = { player };
  const search = async (values: Values) => {
    asked = values;
  };
  const filter = form(
    "Search",
    search,
    field("Player", "player", { value: player }),
    field("World", "world", { size: 8, placeholder: "s1p1" }),
    field("Place", "at", { size: 12, placeholder: "x,y,z or x,z" }),
    field("Radius", "radius", { type: "number", min: "0" }),
    field("Since", "since", { size: 10, placeholder: "30m, 2h, 1d" }),
    field("Until", "until", { size: 10, placeholder: "now" }),
  );
  // By what the form says now, which is what the operator sees.
  const rollBack = () => {
    const given = [...new FormData(filter)]
      .map(([key, value]) => [key, String(value).trim()])
      .filter(([, value]) => value);
    return rollBackIfSure(Object.fromEntries(given.map(([key, value]) => [key, key === "player" ? [value] : value])));
  };
  filter.append(action("Roll back…", rollBack));
  const load = () => get<{ entries: Edit[]; more: boolean }>("history/blocks", { ...asked, limit: "20" });
  const found = live(load, ({ entries, more }) => [edits(entries), more && hint("Older edits match too.")], 60_000);
  return [
    card("Edits", filter, found),
    card(
      "Rollbacks",
      live(() => get<Rollback[]>("rollbacks"), rollbacks),
    ),
  ];
}

async function rollBackIfSure(selection: object): Promise<string> {
  const trial = await call<Rollback>("POST", "rollbacks", { ...selection, dry_run: true });
  if (!trial.edits) return "No edit matches.";
  const question = `Roll back ${trial.edits} edits ${trial.scope}? That restores ${trial.restored} cells and skips ${trial.skipped} that were changed later. Inventories stay as they are.`;
  if (!confirm(question)) return "Nothing was changed.";
  return `Restored ${(await call<Rollback>("POST", "rollbacks", selection)).restored} cells.`;
}

function edits(entries: Edit[]): HTMLElement {
  return table(
    entries,
    {
      Time: ({ at }) => moment(at),
      By: (edit) => playerLink(edit.player) ?? badge(edit.rollback ? `rollback ${edit.rollback}` : "erased"),
      Place: ({ world, x, y, z }) => `${world} at ${x},${y},${z}`,
      Change: (edit) =>
        el(
          "span",
          {},
          `${edit.before.block} → ${edit.after.block}`,
          edit.rolled_back_by !== null && badge("rolled back"),
        ),
    },
    "No edit matches.",
  );
}

function rollbacks(found: Rollback[]): Child[] {
  const undo = (id: number) =>
    call<Rollback>("POST", `rollbacks/${id}/undo`, {}).then(({ restored }) => `Restored ${restored} cells.`);
  const rows = table(
    found,
    {
      Number: ({ id }) => id,
      Time: ({ at }) => moment(at),
      Edits: ({ scope }) => scope,
      Restored: ({ restored }) => restored,
      Skipped: ({ skipped }) => skipped,
      "": ({ id, undone_by }) => (undone_by ? badge(`undone by ${undone_by}`) : action("Undo", () => undo(id))),
    },
    "There have been none.",
  );
  return [rows];
}
