/** The pages of a screen, of which one shows at a time. */

import { type Child, el, fill } from "./dom";

export interface Pane {
  content: Child[];
  /** Called every frame while it shows. */
  update?: (elapsedS: number) => void;
}

export class Tabs<Name extends string> {
  private readonly bar = el("div.tabs", { role: "tablist" });
  private readonly body = el("div.pane", { role: "tabpanel" });
  readonly root = el("div", {}, this.bar, this.body);
  private readonly buttons = new Map<Name, HTMLElement>();
  private pane: Pane | null = null;

  /** panes: each is made anew as it is chosen. */
  constructor(
    private readonly panes: Record<Name, () => Pane>,
    label: (name: Name) => string,
    first: NoInfer<Name>,
  ) {
    for (const name of Object.keys(panes) as Name[])
      this.buttons.set(
        name,
        el("button", { type: "button", role: "tab", onclick: () => this.show(name) }, label(name)),
      );
    fill(this.bar, ...this.buttons.values());
    this.show(first);
  }

  show(name: Name): void {
    for (const [each, element] of this.buttons) element.ariaSelected = String(each === name);
    this.pane = this.panes[name]();
    fill(this.body, ...this.pane.content);
    this.update(0);
  }

  update(elapsedS: number): void {
    this.pane?.update?.(elapsedS);
  }
}
