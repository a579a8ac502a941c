// The cards that lie over the kitchen before, during and after a game.

import { clockFace, el, fill, keyed, keyRows } from "./dom.js";

// Keys that were still meant for the game must not dismiss its result.
const DEAF_MS = 800;
const MANY_FAILURES = 8;

/** With `briefing` as text it asks for one, and `start` gets it. `more` and `buttons` go before the main button. */
export function readyCard(board, { title, note, briefing = null, label = "Start", more, buttons }, start) {
  const { sprites, facts } = board;
  const input = el("input", { type: "text", maxLength: 500, value: briefing ?? "", placeholder: "Leave the plating to me" });
  const team = facts.seats.map(({ name, sprite, color }) => el("div.who", sprite && sprites.picture(sprite), el("b", { style: { color } }, name)));
  const steps = facts.howTo.map(([names, text]) => el("div.how", names.map((name) => sprites.picture(name)), el("span", text)));
  const onsubmit = (event) => {
    event.preventDefault();
    start(input.value);
  };
  return el(
    "form.card.ready",
    { onsubmit },
    el("div.heading", el("h1", title), note && el("p.muted", { role: "status" }, note)),
    el("div.halves", el("div", el("div.team", team), keyRows(facts.firstKeys)), el("div", el("h3", "How to cook here"), steps)),
    more,
    el(
      "div.actions",
      briefing !== null && el("label.field", "Tell your partner something first, if you like", input),
      buttons,
      keyed("button.main", label, "Enter", null, { type: "submit" }),
    ),
  );
}

export function noticeCard(title, text, label, onclick) {
  const button = label && el("div.actions", el("button.main", { onclick }, label));
  return el("div.card.brief", { role: "status" }, el("h1", title), el("p", text), button);
}

export function offlineCard(failures) {
  const advice = failures > MANY_FAILURES && " If other sites work, a firewall, a proxy or a VPN may be blocking WebSockets.";
  return noticeCard("The connection was lost", ["Trying again… Please keep this page open.", advice]);
}

export function pauseCard({ pause: { away, left_s: left }, mayPause }, send) {
  const limit = left !== null && ` We wait ${clockFace(left)} more at most, and then you go on either way.`;
  const button = (name, label, key, cap, type) => keyed(name, label, key, cap, { onclick: () => send({ type }) });
  return el(
    "div.card.brief",
    { role: "status" },
    el("h1", "Paused"),
    away && el("p", "A player's connection was lost.", limit),
    mayPause && el("div.actions", button("button", "End the game", "KeyQ", "Q", "quit"), !away && button("button.main", "Go on", "Escape", "Esc", "go")),
  );
}

function ratingFields(compares, given) {
  const choices = (name, options) =>
    el(
      "div.scale",
      options.map(([value, text, key]) =>
        el("label", el("input", { type: "radio", name, value, checked: given[name] === value, dataset: { key } }), el("span", text)),
      ),
    );
  return [
    el("fieldset", el("legend", "How was your partner?"), choices("stars", [1, 2, 3, 4, 5].map((stars) => [stars, `${stars} ★`, `Digit${stars}`]))),
    compares && el("fieldset", el("legend", "Compared with the last game, this one was"), choices("preference", [[-1, "Worse", ""], [1, "Better", ""]])),
    el("label.field", "Anything to tell your partner?", el("input", { type: "text", name: "comment", maxLength: 500, value: given.comment ?? "" })),
  ];
}

/**
 * `buttons` are rows of `[value, label, key, cap]`, and the last is the main one. `leave` gets the value of the one
 * that was pressed, and the rating as the server takes it. A `draft` keeps the rating over a reload.
 */
export function resultCard(board, { title, score, lines = [], footnote, awaitsPar, asksRating, compares, buttons, draft }, leave) {
  const opened = performance.now();
  const rating = () => {
    const given = new FormData(card);
    return {
      stars: Number(given.get("stars")) || null,
      preference: Number(given.get("preference")) || null,
      comment: given.get("comment") ?? "",
      seconds: Math.min(86_400, (performance.now() - opened) / 1000),
    };
  };
  const onsubmit = (event) => {
    event.preventDefault();
    leave(buttons.at(-1)[0], rating());
  };
  const button = ([value, label, key, cap], at) =>
    at + 1 < buttons.length
      ? keyed("button", label, key, cap, { onclick: () => leave(value, rating()) })
      : keyed("button.main", label, key, cap, { type: "submit" });
  const card = el(
    "form.card.brief.over",
    { onsubmit, oninput: () => draft?.write(rating()), inert: true, tabIndex: -1 },
    el("h1", title),
    el("div.result", board.sprites.picture("sign/coin"), el("output", `${score}`), el("span.par")),
    awaitsPar && el("small.par-words"),
    lines.map((line) => el("p.muted", line)),
    asksRating && ratingFields(compares, draft?.read() ?? {}),
    el("div.actions", buttons.map(button)),
    footnote && el("small", footnote),
  );
  setTimeout(() => {
    card.inert = false;
    card.focus({ preventScroll: true });
  }, DEAF_MS);
  return card;
}

/** Adds par and its stars to the result, without disturbing a rating that is being given. */
export function showPar({ cover, sprites }, { stars, words }) {
  const pictures = [1, 2, 3].map((star) => sprites.picture(star <= stars ? "sign/star" : "sign/no_star"));
  Object.assign(fill(cover.querySelector(".par"), pictures), { role: "img", ariaLabel: `${stars} of 3 stars` });
  fill(cover.querySelector(".par-words"), words.split("·").map((part) => el("div", part)));
}

/** Each chef's own points, in a kitchen that keeps them. */
export const ownScores = (scene) => (scene.scores.length ? [scene.scores.map(([, who, points]) => `${who}: ${points}`).join("  ·  ")] : []);
