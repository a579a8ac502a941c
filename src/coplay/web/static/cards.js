// The cards that lie over the kitchen before, during and after a game.

import { inColor } from "./board.js";
import { asksFirst, clockFace, el, fill, isComposing, keyed, keyRows } from "./dom.js";
import { playSound } from "./sound.js";

const STAR_MS = 400;

/** With `briefing` as text it asks for one, and `start` gets it. `more` and `buttons` go before the main button. */
export function readyCard(board, { title, note, briefing = null, label = "Start", more, buttons }, start) {
  const { sprites, facts } = board;
  const input = el("input", { type: "text", maxLength: 500, value: briefing ?? "", placeholder: "Leave the plating to me" });
  const team = facts.seats.map(({ name, sprite, color }) => el("div.who", sprite && sprites.picture(sprite), el("b", inColor(color), name)));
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

export function offlineCard({ blocked }) {
  if (blocked) return noticeCard("The game cannot connect", "The server answers, but a firewall, a proxy or a VPN may be blocking WebSockets. Trying again…");
  return noticeCard("The connection was lost", "The server is down, or your network is. Trying again… Please keep this page open.");
}

/** The link that lets somebody back into their seat. */
export function invitation({ name, token }) {
  const link = el("input", { type: "text", readOnly: true, value: new URL(`#${token}`, location.href).href, onfocus: () => link.select() });
  return el("label.awaited", `Send ${name} this link:`, link);
}

export function pauseCard({ pause: { away, left_s: left }, mayPause, shared }, send) {
  const limit = left !== null && el("p", `We wait ${clockFace(left)} more at most, and then you go on either way.`);
  const end = () => send({ type: "quit" });
  const quit = keyed("button", "End the game", "KeyQ", "Q", { onclick: shared ? asksFirst("End it for everybody?", end) : end });
  return el(
    shared ? "div.card.brief.unbidden" : "div.card.brief",
    { role: "status", tabIndex: -1 },
    el("h1", "Paused"),
    away.map((each) => [el("p", `${each.name} has lost the connection.`), each.token && invitation(each)]),
    away.length > 0 && limit,
    mayPause && el("div.actions", quit, !away.length && keyed("button.main", "Go on", "Escape", "Esc", { onclick: () => send({ type: "go" }) })),
  );
}

function ratingFields(compares, given) {
  // Enter ends the comment, as it ends a line of chat. It does not leave the card.
  const onkeydown = (event) => {
    if (!["Enter", "Escape"].includes(event.key) || isComposing(event)) return;
    event.preventDefault();
    event.target.form.focus();
  };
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
    el("label.field", "Anything to tell your partner?", el("input", { type: "text", name: "comment", maxLength: 500, value: given.comment ?? "", onkeydown })),
  ];
}

/**
 * `buttons` are rows of `[value, label, key, cap]`, and the last is the main one. `leave` gets the value of the one
 * that was pressed, and the rating as the server takes it. A `draft` keeps the rating over a reload.
 */
export function resultCard(board, { title, score, tally = [], lines = [], footnote, awaitsStars, asksRating, compares, buttons, draft }, leave) {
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
  // Enter on a rating would do nothing, since the card has no button that submits.
  const onkeydown = (event) => {
    if (event.key === "Enter" && event.target.type === "radio") card.querySelector("button.main").click();
  };
  const button = ([value, label, key, cap], at) => {
    const [name, act] = [at + 1 < buttons.length ? "button" : "button.main", () => leave(value, rating())];
    return keyed(name, label, key, cap, { onclick: value === "quit" ? asksToClose(act) : act });
  };
  const row = ([words, points]) => [el("span", words), el(points > 0 ? "b.won" : points < 0 ? "b.fault" : "b", `${points > 0 ? "+" : ""}${points}`)];
  const card = el(
    "form.card.brief.over.unbidden",
    { onsubmit: (event) => event.preventDefault(), onkeydown, oninput: () => draft?.write(rating()), tabIndex: -1 },
    el("h1", title),
    el("div.result", board.sprites.picture("sign/coin"), el("output", `${score}`), awaitsStars && el("span.par", stars(board, 0)), el("div.tally", tally.map(row))),
    awaitsStars && el("small.par-words", "Finding par…"),
    lines.map((line) => el("p.muted", line)),
    asksRating && ratingFields(compares, draft?.read() ?? {}),
    el("div.actions", buttons.map(button)),
    footnote && el("small", footnote),
  );
  return card;
}

/** Quitting stops the server. */
export const asksToClose = (quit) => asksFirst("Close the kitchen?", quit);

const stars = ({ sprites }, count) => [1, 2, 3].map((star) => sprites.picture(star <= count ? "sign/star" : "sign/no_star"));

/** Lands the stars on the result one by one, without disturbing a rating that is being given. */
export function showAward(board, { stars: count, lines }) {
  const par = board.cover.querySelector(".par:not([role])");
  if (!par) return;
  Object.assign(par, { role: "img", ariaLabel: `${count} of 3 stars` });
  fill(board.cover.querySelector(".par-words"), lines.map((line) => el("div", line)));
  stars(board, count).slice(0, count).forEach((star, at) => {
    star.classList.add("lands");
    setTimeout(() => par.isConnected && (par.children[at].replaceWith(star), playSound("star")), STAR_MS * (at + 1));
  });
}

/** Each chef's own points, in a kitchen that keeps them. */
export const ownScores = (scene) => (scene.scores.length ? [scene.scores.map(([, who, points]) => `${who}: ${points}`).join("  ·  ")] : []);
