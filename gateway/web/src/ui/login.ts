/** The first page: a name, what else the server asks for, and for another device's player a recovery code. */

import { type Demands, keep, recall, signIn } from "../net/entry";
import { NAME_CHARACTERS } from "../protocol/messages.gen";
import { type Identity, knownIdentities, readRecoveryCode, tokenFor } from "../store/identity";
import { button, el } from "./dom";
import { paintStarscape } from "./starscape";
import { say } from "./words";

export class Login {
  private readonly name = el("input", {
    type: "text",
    name: "name",
    required: true,
    maxLength: 2 * NAME_CHARACTERS,
    spellcheck: false,
    autocomplete: "username",
  });
  private readonly code = el("input", {
    type: "text",
    name: "code",
    maxLength: 200,
    spellcheck: false,
    autocomplete: "off",
  });
  private readonly password = el("input", {
    type: "password",
    name: "password",
    maxLength: 256,
    value: recall("password"),
  });
  private readonly signedIn = el("p.motto", {}, say("ui.login.signed_in"));
  private readonly signIn = button(say("ui.login.sign_in"), () => signIn(this.demands.sign_in_url ?? ""));
  private readonly status = el("p.status", { role: "status" });
  private readonly root: HTMLElement;

  constructor(
    private readonly demands: Demands,
    onPlay: (identity: Identity) => void,
  ) {
    this.name.value = knownIdentities()[0]?.name ?? "";
    const form = el(
      "form",
      {},
      el("h1", {}, "Starshard"),
      el("p.motto", {}, say("ui.login.motto")),
      this.signIn,
      this.signedIn,
      el("label", {}, say("ui.login.name"), this.name),
      demands.password && el("label", {}, say("ui.login.password"), this.password),
      el("button.button.main", { type: "submit" }, say("ui.login.play")),
      this.status,
      el("details", {}, el("summary", {}, say("ui.login.elsewhere")), el("label", {}, say("ui.recovery"), this.code)),
      matchMedia("(any-pointer: coarse) and (not (any-pointer: fine))").matches &&
        el("p.motto", {}, say("ui.login.needs")),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      const name = this.name.value.trim();
      keep("password", this.password.value);
      const token = this.code.value.trim() ? readRecoveryCode(this.code.value) : tokenFor(name);
      this.tell(say(token ? "ui.login.connecting" : "ui.login.bad_code"), !token);
      if (token) onPlay({ name, token });
    };
    this.root = el("main.login", {}, paintStarscape(), form);
    document.body.append(this.root);
    this.tell("", false);
    this.name.focus();
  }

  get isShown(): boolean {
    return this.root.isConnected;
  }

  tell(text: string, isTrouble: boolean): void {
    this.status.textContent = text;
    this.signedIn.hidden = !recall("jwt");
    this.signIn.hidden = !this.demands.sign_in_url;
    this.status.classList.toggle("trouble", isTrouble);
  }

  remove(): void {
    this.root.remove();
  }
}
