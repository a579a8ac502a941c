// A study's lobby and games, as the server tells them over a WebSocket, phase by phase.

import { call, pause } from "./api.js";
import { noticeCard, offlineCard, ownScores, readyCard, resultCard } from "./cards.js";
import { clockFace, el, fill, meter } from "./dom.js";
import { draftOf } from "./drafts.js";
import { openGame } from "./game.js";
import { card } from "./layout.js";
import { connect } from "./link.js";

const LOOK_AGAIN_MS = 1500;

// Phases after which the socket closes, and the participant chooses when to go on.
const STOPS = {
  elsewhere: ["This has moved", "It is now open in another tab. It comes back here if you close that one.", "Go on here instead"],
  interrupted: ["The game was interrupted", "It cannot go on from where it stood. Your place in the study is kept.", "Continue"],
  abandoned: ["This game has ended early", "A player's connection was lost. That is no fault of yours, and you can go on.", "Continue"],
  skipped: ["This game cannot take place", "A player is missing, so it is left out. You can go on.", "Continue"],
  failed: ["The game could not start", "The fault is ours. Please wait a moment.", "Try again"],
  crowded: ["The kitchens are busy", "Please wait a few minutes. Your place in the study is kept.", "Try again"],
  refused: ["The game is paused", "The server did not accept something that this page sent.", "Continue"],
};
const RESUMES = {
  elsewhere: ["This game is open in another tab, and is not paused.", "Play here instead"],
  held: ["Your game stands still where you left it, but only for a short while.", "Go on"],
  waiting: ["You had pressed Start, and the game has not begun yet.", "Go on"],
};
const AGAIN = {
  server: () => "The server was interrupted, which is no fault of yours. This game starts again from the beginning.",
  away: () => "This page was gone for too long, so the game starts again from the beginning.",
  failed: () => "Something went wrong on our side, so this game starts again from the beginning.",
  unserved: ({ triesLeft }) => `You need to serve a dish before the real games. Follow the steps on the right. Tries left: ${triesLeft}.`,
};

/** The step and the briefing of somebody who had pressed Start and was still waiting when the server went. */
let waited = null;

/** The server is asked for the present step until it is back, so nobody has to click. */
function restarting(leave) {
  pause(LOOK_AGAIN_MS).then(() => leave({}));
  return noticeCard("The server is restarting", "Please keep this page open: it goes on by itself. A game that had begun starts again from the beginning.");
}

/** Shows a title that catches the eye of somebody who waits in another tab, until they are back. */
function beckon(text) {
  if (!document.hidden || document.title === text) return;
  const { title } = document;
  document.title = text;
  document.addEventListener("visibilitychange", () => (document.title = title), { once: true });
}

/** Resolves when it is time to ask the server for the present step again. */
export function lobby(page, token, signal) {
  const body = el("div.lobby");
  const who = page.partners > 1 ? "other participants" : "another participant";
  card(page, body);
  return new Promise((leave) => {
    const hear = ({ phase, waited_s: seconds, limit_s: limit, then, blocked }) => {
      if (phase === "moved") return beckon("The study goes on!"), leave();
      if (phase === "offline") fill(body, [...offlineCard({ blocked }).childNodes]);
      if (phase === "stopped") fill(body, [...restarting(leave).childNodes]);
      if (STOPS[phase]) fill(body, [...noticeCard(...STOPS[phase], leave).childNodes]);
      if (phase !== "lobby") return;
      const after = then === "release" ? "the study ends for you, and you get a code to be paid by" : "you go on all the same";
      fill(
        body,
        el("h1", `Waiting for ${who}`),
        el("p", "You have waited ", el("output", clockFace(seconds)), ` of ${clockFace(limit)} at most.`),
        meter(seconds / limit),
        el("p.muted", `Please keep this page open. If nobody comes in that time, ${after}.`),
      );
    };
    connect({ token, step: page.step }, hear, signal);
  });
}

/** Resolves with the briefing once Start is pressed, or with null if the card is no longer true. */
function getReady(screen, page, token, signal) {
  const first = page.practice && "This round does not count. It teaches you the game, one step at a time.";
  const [note, label] = RESUMES[page.resumes] ?? [page.notice ?? AGAIN[page.again]?.(page) ?? first, "Start"];
  const briefing = page.board.asksBriefing && !page.resumes ? "" : null;
  return new Promise(async (resolve) => {
    let started = false;
    screen.cover(readyCard(screen.board, { title: page.title, note, label, briefing }, (text) => ((started = true), resolve(text))));
    while (page.resumes && (await pause(LOOK_AGAIN_MS), !started && !signal.aborted)) {
      const now = await call("step", token).catch(() => ({}));
      if (now.resumes !== page.resumes || now.step !== page.step) resolve(null);
    }
  });
}

/** Shows the result, and gives the next page. */
function result(screen, page, token, { score, tally, lines, asksRating }) {
  const draft = draftOf(token, page);
  const parts = { title: "The game is over", score, tally, lines, asksRating, compares: page.compares, draft, buttons: [["go", "Continue", "Enter"]] };
  return new Promise((resolve) => {
    const card = resultCard(screen.board, parts, (_, rating) => {
      card.inert = true;
      resolve(asksRating ? call("rating", token, { step: page.step, rating }).then((next) => (draft.forget(), next)) : null);
    });
    screen.cover(card);
  });
}

/** Plays a game, or shows only its rating card. Gives the next page, or null to ask the server for it. */
export async function play(page, token, signal) {
  let send = () => {};
  const screen = await openGame(page.board, page.title, (message) => send(message), signal);
  if (page.kind === "rating") return result(screen, page, token, { score: page.score, asksRating: true });
  if (page.again) beckon("The study goes on!");
  const briefing = waited?.step === page.step ? waited.briefing : await getReady(screen, page, token, signal);
  let hasBegun = false;
  waited = null;
  if (briefing === null) return null;
  const last = await new Promise((leave) => {
    const cardOf = (message) => {
      switch (message.phase) {
        case "gathering":
          return noticeCard("The game begins shortly", `Everybody starts together. We wait ${clockFace(message.left_s)} more at most, and then you go on either way.`);
        case "waiting":
          return noticeCard("All kitchens are in use", `You are number ${message.place} in line. Please keep this page open.`);
        case "free":
          beckon("Your kitchen is free!");
          return noticeCard("Your kitchen is free", "It is kept for you for a short while.", "Start", () => send({ type: "go" }));
        case "saving":
          return noticeCard("Saving the game…", "Please keep this page open.");
        case "stopped":
          return restarting(leave);
        case "moved":
        case "over":
          return leave(message);
        default:
          return STOPS[message.phase] && noticeCard(...STOPS[message.phase], leave);
      }
    };
    const hear = (message) => {
      if (message.phase === "countdown") beckon("Your game begins!");
      hasBegun ||= !!message.scene;
      if (message.phase !== "moved") waited = !hasBegun && ["stopped", "offline"].includes(message.phase) ? { step: page.step, briefing } : null;
      screen.hear(message, cardOf);
    };
    hear({ phase: "starting" });
    send = connect({ token, step: page.step, briefing }, hear, signal);
  });
  if (last.phase !== "over") return null;
  return result(screen, page, token, { ...last, lines: ownScores(last.scene) });
}
