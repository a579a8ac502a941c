// A game on screen: its board, its keys, and the phases that every game has.

import { Board } from "./board.js";
import { noticeCard, offlineCard, pauseCard } from "./cards.js";
import { el, fill, show } from "./dom.js";
import { listen } from "./keys.js";
import { loadSprites } from "./sprites.js";
import { Walker } from "./walk.js";

const DEAF_MS = 800;

/** Puts a game on the page, until `signal` aborts. `send` takes what it has to tell the server. */
export async function openGame(facts, title, send, signal) {
  const board = new Board(facts, title, await loadSprites(facts.atlas));
  const walker = new Walker(facts.floor, facts.stage.tick_ms, send);
  const frame = (now) => {
    if (signal.aborted) return walker.follow(null);
    board.kitchen.paint(board.scene, Math.max(0, now - board.sceneAt), walker.over(board.scene.things, performance.now()));
    requestAnimationFrame(frame);
  };
  show(board.element);
  requestAnimationFrame(frame);
  return new GameScreen(board, walker, send, signal);
}

class GameScreen {
  constructor(board, walker, send, signal) {
    Object.assign(this, { board, walker, send, phase: null, covered: null, wake: null });
    this.tellFocus = listen(board, walker, send, () => ["countdown", "playing"].includes(this.phase), signal);
    // Enter and Esc do not prolong the wait, or somebody who is impatient would never get through.
    addEventListener("keydown", ({ repeat, key }) => repeat || ["Enter", "Escape"].includes(key) || this.wake?.(), { signal });
  }

  /**
   * Lays a card over the kitchen, with the focus where the next key needs it. It takes no key from somebody who is
   * typing: the line goes on, as the comment if the card has one. A card that comes `unbidden` waits for a gap in the keys.
   */
  cover(card) {
    const { input } = this.board;
    const comment = card?.querySelector("[name=comment]");
    const isTyping = () => document.activeElement === input;
    const focus = () => isTyping() || (card.matches(".unbidden") ? card : card.querySelector("button.main"))?.focus({ preventScroll: true });
    clearTimeout(this.deafness);
    this.wake = null;
    fill(this.board.cover, card);
    if (comment && isTyping()) {
      [comment.value, input.value] = [input.value, ""];
      comment.focus();
    } else if (card?.matches(".unbidden")) {
      card.inert = true;
      this.wake = () => {
        clearTimeout(this.deafness);
        this.deafness = setTimeout(() => (([card.inert, this.wake] = [false, null]), focus()), DEAF_MS);
      };
      this.wake();
    } else if (card) focus();
  }

  /** Takes in a message from the server. `cardOf` gives the card of a phase that is not one of ours. */
  hear(message, cardOf) {
    const { board, send } = this;
    if (message.ping) send({ type: "pong", ping: message.ping });
    if (message.log) board.chat.reset(message.log, message.said);
    if (message.scene) board.update(message);
    if (!message.phase) return;
    const { phase, scene, minds, prompt, walk = null, warning, award, ping, said, ...rest } = message;
    this.walker.follow(walk);
    const covered = JSON.stringify([phase, rest]);
    if (covered === this.covered) return;
    this.covered = covered;
    this.phase = board.element.dataset.phase = phase;
    if (phase === "countdown") this.tellFocus();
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
        return offlineCard(message);
    }
  }
}
