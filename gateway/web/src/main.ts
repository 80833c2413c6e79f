/** Starts the page: texts, the login, and then the game. */

import { Mixer } from "./audio/mixer";
import { Game } from "./game";
import { type Demands, keep, recall, takeSignIn } from "./net/entry";
import { VERSION } from "./protocol/messages.gen";
import { createRenderer } from "./render/view";
import { BlobCache, MAX_PACK_CACHE_BYTES } from "./store/blobCache";
import { type Identity, knownIdentities, remember } from "./store/identity";
import { loadSettings } from "./store/settings";
import { Cockpit, farewell } from "./ui/cockpit";
import { el } from "./ui/dom";
import { learnLayout } from "./ui/keyNames";
import { Login } from "./ui/login";
import { learnItemNames, loadWords, say } from "./ui/words";

/** In the address while a game is on, so that a reload goes straight back into it. */
const PLAYING = "#play";

async function start(): Promise<void> {
  takeSignIn();
  const asking: Promise<Demands> = fetch("login.json").then((response) => response.json());
  const [demands] = await Promise.all([asking, loadWords(), learnLayout()]);
  const renderer = attempt(createRenderer);
  if (!renderer) throw new Error(say("ui.no_webgl"));
  const [settings, cache, packCache] = [loadSettings(), new BlobCache(), new BlobCache(MAX_PACK_CACHE_BYTES, "packs")];
  const [mixer, login] = [new Mixer(settings), new Login(demands, play)];
  const url = new URL("play", location.href).href.replace(/^http/, "ws");
  let trying: Game | null = null;

  function play({ name, token }: Identity): void {
    trying?.line.hangUp();
    const greeting = {
      type: "hello",
      protocol: VERSION,
      token,
      password: recall("password"),
      jwt: recall("jwt"),
      terrain: "mixed",
      start_world: null,
      start_at: null,
    } as const;
    // One who has signed in has their own name, whichever they gave.
    const hello = () => ({ ...greeting, name: game.session.welcome?.name ?? name, radius: settings.distance });
    const game: Game = new Game(url, hello, cache, packCache);
    game.packs.onLoad.push(({ items }) => learnItemNames(items));
    trying = game;
    game.line.onLost = (goodbye, willRetry) => {
      if (goodbye?.reason === "needs_sign_in") keep("jwt", "");
      const cause = goodbye ? farewell(goodbye) : say("ui.login.unreachable");
      login.tell(willRetry ? `${cause} ${say("ui.login.retrying")}` : cause, true);
    };
    game.session.dispatch.on("queued", ({ place }) => login.tell(say("ui.queued", { place }), false));
    game.session.dispatch.on("welcome", (welcome) => {
      if (!renderer || !login.isShown) return;
      const isSaved = remember({ name: welcome.name, token });
      const cockpit = new Cockpit(game, renderer, mixer, settings, token);
      game.line.onLost = (goodbye, willRetry) => {
        // A reload must not take the name back from whoever has it now, unasked.
        if (!willRetry) history.replaceState(null, "", location.pathname + location.search);
        cockpit.onLost(goodbye, willRetry);
      };
      if (!isSaved) cockpit.hud.flash(say("ui.unsaved"));
      login.remove();
      history.replaceState(welcome.name, "", PLAYING);
      Object.assign(window, { starshard: cockpit });
    });
    game.line.dial();
  }

  // Another tab may have played under another name since.
  const own = knownIdentities().find(({ name }) => name === (history.state ?? name));
  if (own && location.hash === PLAYING) play(own);
}

function attempt<T>(make: () => T): T | null {
  try {
    return make();
  } catch {
    return null;
  }
}

start().catch((error) => document.body.append(el("p.fatal", { role: "alert" }, `Starshard: ${error.message}`)));
