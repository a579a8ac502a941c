// A game on screen: its board, its keys, and the phases that every game has.

import { Board } from "./board.js";
import { noticeCard, offlineCard, pauseCard } from "./cards.js";
import { el, fill, show } from "./dom.js";
import { listen } from "./keys.js";
import { loadSprites } from "./sprites.js";

/** Puts a game on the page, until `signal` aborts. `send` takes what it has to tell the server. */
export async function openGame(facts, title, send, signal) {
  const board = new Board(facts, title, await loadSprites(facts.atlas));
  const frame = (now) => {
    if (signal.aborted) return;
    board.paint(now);
    requestAnimationFrame(frame);
  };
  show(board.element);
  requestAnimationFrame(frame);
  return new GameScreen(board, send, signal);
}

class GameScreen {
  constructor(board, send, signal) {
    Object.assign(this, { board, send, phase: null, covered: null });
    this.tellFocus = listen(board, send, () => ["countdown", "playing"].includes(this.phase), signal);
  }

  /** Lays a card over the kitchen, with the focus where the next key needs it. */
  cover(card) {
    fill(this.board.cover, card);
    card?.querySelector("button.main")?.focus({ preventScroll: true });
  }

  /** Takes in a message from the server. `cardOf` gives the card of a phase that is not one of ours. */
  hear(message, cardOf) {
    const { board, send } = this;
    if (message.ping) send({ type: "pong", ping: message.ping });
    if (message.log) board.chat.reset(message.log, message.said);
    if (message.scene) board.update(message);
    if (!message.phase) return;
    const { phase, scene, minds, prompt, lesson, warning, par, ping, said, ...rest } = message;
    const covered = JSON.stringify([phase, rest]);
    if (covered === this.covered) return;
    this.covered = covered;
    this.phase = board.element.dataset.phase = phase;
    if (phase === "countdown") this.tellFocus();
    if (["over", "ready"].includes(phase)) board.input.blur();
    this.cover(this.card(message) ?? cardOf(message));
  }

  card(message) {
    switch (message.phase) {
      case "starting":
        return noticeCard("Getting the kitchen ready…", "The game begins in a moment.");
      case "countdown":
        return el("div.countdown", [3, 2, 1].map((number) => el("b", `${number}`)));
      case "paused":
        return pauseCard(message, this.send);
      case "offline":
        return offlineCard(message.failures);
    }
  }
}
