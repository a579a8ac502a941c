// The last page: the code, and the way back to the recruitment platform.

import { pause } from "./api.js";
import { clockFace, el, fill, prose } from "./dom.js";
import { card, plainButton } from "./layout.js";

const LEAST_S = 5;
const WORDS_A_SECOND = 2;

/** The study's `completion_url`, with its `{code}` and the link's `{parameters}` filled in. */
function address(page, study) {
  const values = Object.entries({ ...study.parameters, ...page.parameters, code: page.code ?? "" });
  const byName = new Map(values.map(([name, value]) => [name.toLowerCase(), value]));
  return page.url.replace(/\{([\w-]+)\}/g, (_, name) => encodeURIComponent(byName.get(name.toLowerCase()) ?? ""));
}

/** It leaves by itself only once, so that Back brings people to their code and their rights. */
function returning(url, seconds) {
  const [key, note] = [`coplay/returned/${url}`, el("p.muted")];
  const stay = () => (sessionStorage.setItem(key, "yes"), fill(note));
  const go = () => (stay(), location.assign(url));
  const left = el("span");
  (async () => {
    if (!sessionStorage.getItem(key)) fill(note, "You are taken back in ", left, ". ", plainButton("Stay here", stay));
    for (; !sessionStorage.getItem(key); await pause(1000)) {
      if (document.querySelector("dialog[open]")) stay();
      else if (seconds > 0) fill(left, clockFace(seconds--));
      else go();
    }
  })();
  return el("div.actions.leaving", note, el("button.main", { onclick: go }, "Return to the platform"));
}

export function ending(page, study) {
  const copy = async ({ target }) => {
    await navigator.clipboard.writeText(page.code);
    target.textContent = "Copied";
  };
  const debrief = page.debrief ?? [];
  const reading = Math.ceil([page.text, ...debrief].join(" ").split(/\s+/).length / WORDS_A_SECOND);
  card(
    { ...page, step: page.steps - 1 },
    el("h1", page.title),
    prose(page.text),
    debrief.length > 0 && [el("h2", "Who your partners were"), el("ul", debrief.map((line) => el("li", line)))],
    page.code && [
      el("h2", page.outcome === "finished" ? "Your completion code" : "Your code"),
      el("div.code", el("output", page.code), navigator.clipboard && el("button", { onclick: copy }, "Copy")),
    ],
    page.url
      ? returning(address(page, study), LEAST_S + reading)
      : el("p.muted", page.code ? "Enter it where you found this study. Then you may close this page." : "You may close this page."),
  );
}
