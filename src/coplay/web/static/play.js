// The page of `coplay play --web`. The secret is in the link's fragment, which a browser sends to no server or log.

import { asksToClose, invitation, noticeCard, offlineCard, ownScores, readyCard, resultCard, showAward } from "./cards.js";
import { el, keyed, show } from "./dom.js";
import { openGame } from "./game.js";
import { connect } from "./link.js";
import { picker } from "./picker.js";

// Phases that take the whole page.
const NOTICES = {
  choosing: ["One moment", "The first player is choosing a kitchen."],
  hostless: ["The first player has left", "Their page is closed. You can play on when they open their link again."],
  unseated: ["This game has no seat for you", "The first player is cooking with somebody else. You join when they pick a friend."],
  closed: ["The kitchen is closed", "Every game is recorded. To play on, run coplay play --web again."],
  unknown: ["This link does not work", "Open it as coplay printed it. Each run prints new ones."],
  elsewhere: ["The game has moved", "This link is now open in another tab. Each player needs a link of their own.", "Play here instead", () => location.reload()],
  refused: ["The game is paused", "The server did not accept something that this page sent.", "Continue", () => location.reload()],
};
const KEYS = { quit: ["Escape", "Esc"], choose: ["KeyK", "K"], next: ["KeyN", "N"] };

let setting, screen, leaving;
let hearing = Promise.resolve();
// A board takes a moment to load, and the messages that follow must wait for it.
const send = connect({ token: location.hash.slice(1, 65) }, (message) => (hearing = hearing.then(() => hear(message))), new AbortController().signal);
addEventListener("hashchange", () => location.reload());

function closeGame() {
  leaving?.abort();
  screen = null;
}

async function hear(message) {
  const { phase } = message;
  if (message.board) {
    // It comes again after a lost connection, which must not wipe a line that is being typed.
    if (message.round !== setting?.round) closeGame();
    setting = message;
  } else if (phase === "picker") {
    closeGame();
    show(picker(message, send));
    document.querySelector("input:checked").focus();
  } else if (NOTICES[phase] || (phase && !setting)) {
    closeGame();
    show(el("div.cover", phase === "offline" ? offlineCard(message) : noticeCard(...(NOTICES[phase] ?? ["One moment", ""]))));
  } else if (setting && (phase || message.log)) {
    if (!screen) screen = await openGame(setting.board, setting.title, send, (leaving = new AbortController()).signal);
    // The others' coming and going must not wipe a briefing that is being typed.
    const typing = phase === "ready" && document.activeElement.matches(".ready input:not([readonly])") && document.activeElement;
    const typed = screen.board.cover.querySelector(".ready .field input")?.value;
    screen.hear(message, (shown) => card(shown, typed));
    if (message.award) showAward(screen.board, message.award);
    if (typing && !typing.isConnected) screen.board.cover.querySelector(".field input")?.focus();
  }
}

/** Somebody who is waited for, and what they are `doing` if their page is open. */
function awaited(person, doing) {
  if (person.token) return invitation(person);
  return el("p.awaited", person.away ? `${person.name}'s page is not open. It goes on when they open their link.` : `${person.name} ${doing}.`);
}

function card(message, typed) {
  const { board } = screen;
  switch (message.phase) {
    case "ready": {
      const more = message.awaited.map((each) => awaited(each, "has not pressed Start yet"));
      if (message.started) return el("div.card.brief", { role: "status" }, el("h1", "Waiting for the others"), more, el("div.actions", backButton(message)));
      const briefing = message.briefing === null ? null : (typed ?? message.briefing);
      const parts = { title: setting.title, note: message.about, briefing, more, buttons: backButton(message) };
      return readyCard(board, parts, (text) => send({ type: "go", briefing: text }));
    }
    case "over": {
      const { scene, offers, labels, last_score: last } = message;
      const order = offers.toSorted((one, other) => (one === "again") - (other === "again"));
      const buttons = order.map((value, at) => [value, labels[offers.indexOf(value)], ...(at + 1 < order.length ? KEYS[value] : ["Enter", "Enter"])]);
      const lines = [...(last === null ? [] : [`Last round here: ${last}`]), ...ownScores(scene)];
      const parts = { ...message, compares: last !== null, lines, buttons };
      return resultCard(board, parts, (type, rating) => send({ type, rating }));
    }
    case "others":
      return el("div.card.brief", { role: "status" }, el("h1", "Waiting for the others"), message.awaited.map((each) => awaited(each, "is looking at the result")));
  }
}

function backButton({ back }) {
  const onclick = () => send({ type: back });
  return back === "choose" ? keyed("button", "Back", "Escape", "Esc", { onclick }) : back && el("button", { type: "button", onclick: asksToClose(onclick) }, "Quit");
}
