// Leads a participant through the study. The server says which step they are at, and this shows it.

import { call, pause, Refusal } from "./api.js";
import { checkDevice } from "./checks.js";
import { el, prose } from "./dom.js";
import { draftOf, forgetDrafts } from "./drafts.js";
import { ending } from "./ending.js";
import { questionnaire } from "./form.js";
import { asking, card, plainButton } from "./layout.js";
import { showRights } from "./rights.js";
import { lobby, play } from "./study_game.js";

const ERASING_MS = 1000;

const study = await call(`study${location.search}`);
document.title = study.title;

const BARE = `coplay/${study.id}`;
const LATEST = `${BARE}#latest`;

/**
 * The secret by which the server knows this participant, and their page if they have joined. A link with another id is
 * another person. A link with none leads to whoever began on it, or else to whoever last came with an id.
 */
async function recognise() {
  const key = study.recruit ? `${BARE}/${study.recruit}` : BARE;
  const bytes = crypto.getRandomValues(new Uint8Array(32));
  const own = localStorage.getItem(key) ?? Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  localStorage.setItem(key, own);
  for (const token of [own, !study.recruit && localStorage.getItem(LATEST)].filter(Boolean)) {
    const page = await call("step", token).catch(() => null);
    if (page) return [token, page];
  }
  return [own, null];
}

/** The checks and the consent. Gives the first page of the study, or the last. */
async function join(token) {
  if (!(await checkDevice(study))) return call("leave", token, { outcome: "screened_out" });
  const box = el("input", { type: "checkbox" });
  const content = [el("h1", study.title), prose(study.consent), el("label.option", box, "I have read this, and I agree to take part.")];
  const agreeing = new AbortController();
  const agree = () => {
    if (box.checked) return call("consent", null, { token, recruit: study.recruit, parameters: study.parameters }, { signal: agreeing.signal });
    box.focus();
    throw new Error("Tick the box if you agree.");
  };
  return new Promise((resolve) => {
    const decline = plainButton("I do not agree", () => (agreeing.abort(), resolve(call("leave", token, { outcome: "declined" }))));
    asking(null, content, "Begin", agree, decline).then(resolve);
  });
}

async function answer(page, token, submit, signal) {
  const draft = draftOf(token, page);
  const form = await questionnaire(page, draft);
  const next = await new Promise((resolve) => {
    draft.follow((answers) => (answers ? form.adopt(answers) : resolve(null)), signal);
    asking(page, form.content, "Continue", () => submit(form.answers())).then(resolve);
  });
  draft.forget();
  return next;
}

/** Shows one step, until `signal` aborts. Gives the next page, or nothing if the server is to be asked for it. */
function take(page, token, signal) {
  const submit = (answers) => call("step", token, { step: page.step, answers });
  switch (page.kind) {
    case "instructions":
      return asking(page, [el("h1", "How it works"), prose(page.text)], "Continue", () => submit({}));
    case "form":
      return answer(page, token, submit, signal);
    case "lobby":
      return lobby(page, token, signal).then(() => null);
    default:
      return play(page, token, signal);
  }
}

async function main() {
  let token, page;
  showRights(study, null);
  try {
    [token, page] = await recognise();
  } catch {
    return card(null, el("p", "This study must keep your place in the browser. Allow site data, and reload."));
  }
  if (!page && study.full) return card(null, el("h1", "This study is full"), el("p", "Thank you for coming."));
  if (!page && study.linkFault) return card(null, el("h1", "This link does not work"), el("p", study.linkFault));
  page ??= await join(token);
  if (study.recruit && page.participant) localStorage.setItem(LATEST, token);
  while (page.kind !== "done") {
    const leaving = new AbortController();
    showRights(study, page, token);
    const next = await take(page, token, leaving.signal);
    leaving.abort();
    page = next ?? (await call("step", token));
  }
  forgetDrafts(token);
  showRights(study, page, token);
  ending(page, study);
  while (page.outcome === "erasing") {
    await pause(ERASING_MS);
    if ((page = await call("step", token)).outcome === "erased") ending(page, study);
  }
}

main().catch((error) => {
  if (error instanceof Refusal && error.status === 401) return location.reload();
  card(null, el("h1", "Something went wrong"), el("p", "Please reload the page. Your place is kept."));
  throw error;
});
