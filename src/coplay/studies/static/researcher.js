// The researcher's page. The secret is in the link's fragment, which a browser sends to no server or log.

import { call, pause } from "./api.js";
import { el, meter, show } from "./dom.js";

const REFRESH_MS = 2000;
const LATE_MS = 20;
const SLOW_LINK_MS = 250;
const secret = location.hash.slice(1);

const tile = (label, value, note) => el("div.tile", el("h3", label), el("b", `${value}`), el("small", note));
const flagged = (text, bad) => el(bad ? "b.fault" : "span", `${text}`);
const timed = (ms, limit) => (ms === null ? "–" : flagged(`${ms.toFixed(1)} ms`, ms > limit));
const ago = (seconds) => (seconds < 90 ? "just now" : seconds < 5400 ? `${Math.round(seconds / 60)} min ago` : `${Math.round(seconds / 3600)} h ago`);

/** A row's first cell names it. */
function table(title, head, rows, none) {
  const row = (tag, cells) => el("tr", { dataset: { name: cells[0].textContent ?? cells[0] } }, cells.map((cell) => el(tag, cell ?? "–")));
  const body = el("table", el("thead", row("th", head)), el("tbody", rows.map((cells) => row("td", cells))));
  return el("section.card", { dataset: { name: title } }, el("h2", title), rows.length ? body : el("p.muted", none));
}

/** Makes an element like a fresh one, and touches only what differs. So a selection and a scroll position stay. */
function update(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) return old.data !== fresh.data && (old.data = fresh.data);
  if (old.className !== fresh.className) old.className = fresh.className;
  if (old.style.cssText !== fresh.style.cssText) old.style.cssText = fresh.style.cssText;
  const kindOf = (node) => `${node.nodeName} ${node.dataset?.name}`;
  const spare = [...old.childNodes];
  const children = [...fresh.childNodes].map((child) => {
    const at = spare.findIndex((each) => kindOf(each) === kindOf(child));
    if (at < 0) return child;
    update(spare[at], child);
    return spare.splice(at, 1)[0];
  });
  spare.forEach((each) => each.remove());
  children.forEach((child, at) => old.childNodes[at] !== child && old.insertBefore(child, old.childNodes[at] ?? null));
}

async function download() {
  const href = URL.createObjectURL(await call("payments.csv", secret, undefined, { read: "blob" }));
  el("a", { href, download: "payments.csv" }).click();
  URL.revokeObjectURL(href);
}

function sections(study) {
  const { lobby, partner, kitchen } = study.waiting;
  const { outcomes, departures } = study;
  const grouped = study.groupSize > 1;
  const counts = (named) => Object.entries(named).map(([name, count]) => `${count ?? 0} ${name}`).join(", ");
  const left = { withdrew: outcomes.withdrawn, erased: departures.erased, "screened out": outcomes.screened_out, ...(grouped && { "not matched": outcomes.not_matched }) };
  return [
    el(
      "div.tiles",
      tile("Consented", study.joined, `${departures.declined} declined, ${departures.screened_out} left at the checks`),
      tile("Completed", study.completed, `the order is balanced in blocks of ${study.block}`),
      tile("Left early", Object.values(left).reduce((sum, count) => sum + (count ?? 0), 0), counts(left)),
      tile("Games", study.playing, `under way, with room for ${study.maxGames}`),
      tile("Waiting", lobby + partner + kitchen, counts({ ...(grouped && { "in the lobby": lobby, "for a partner": partner }), "for a kitchen": kitchen })),
    ),
    study.withoutId > 0 && el("p.muted.warning", `Participants whose link held no recruitment id: ${study.withoutId}. They can be told apart only by their codes.`),
    study.troubles.length > 0 && table("Errors", ["The latest"], study.troubles.map((text) => [flagged(text, true)])),
    table(
      "Games under way",
      ["Participant", "Condition", "State", "Progress", "Score", "Tick lateness (p99)", "Round trip", "Focus", "Failed thoughts"],
      study.games.map((game) => [
        el("code", game.participant),
        game.condition,
        flagged(game.phase, game.phase === "disconnected"),
        meter(game.share),
        game.score,
        timed(game.late_p99_ms, LATE_MS),
        timed(game.rtt_ms, SLOW_LINK_MS),
        flagged(game.focused ? "yes" : "lost", !game.focused),
        flagged(game.thoughts_failed, game.thoughts_failed),
      ]),
      "Nobody is playing just now.",
    ),
    table("Conditions", ["Condition", "Games finished", "Cut short, or with a stand-in"], study.conditions.map((each) => [each.name, each.finished, each.interrupted])),
    table(
      "Participants, the latest first",
      ["Id", ...(grouped ? ["Group"] : []), "Progress", "At", "Games cut short", "Last step"],
      study.participants.map((each) => [el("code", each.id), ...(grouped ? [each.group] : []), meter(each.share), each.at, each.interrupted, ago(each.idle_s)]),
      "Nobody has joined yet.",
    ),
    study.participants.length < study.joined && el("p.muted.warning", `These are the latest ${study.participants.length} of ${study.joined}. payments.csv has them all.`),
  ];
}

addEventListener("hashchange", () => location.reload());
try {
  const { name, about } = await call("overview", secret);
  const body = el("div");
  const heading = el("div.heading", el("div", el("h1", name), el("p.muted", about)), el("button", { onclick: download }, "Download payments.csv"));
  show(el("main.wide", heading, body));
  for (;;) {
    const study = await call("overview", secret);
    update(body, el("div", sections(study)));
    await pause(REFRESH_MS);
  }
} catch (error) {
  show(el("main.card", el("h1", "This page is for the researcher"), el("p", error.message)));
}
