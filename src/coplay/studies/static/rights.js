// The foot of every page: the consent text, whom to contact, and withdrawing.

import { call } from "./api.js";
import { el, fill, prose } from "./dom.js";
import { plainButton } from "./layout.js";

const footer = el("footer");

function dialog(title, content, ...buttons) {
  const inGame = document.querySelector("[data-phase=playing]") && el("p.notice", "The game goes on while this is open.");
  const back = plainButton("Go back", () => box.close());
  const heading = el("h1", { tabIndex: -1, autofocus: true, style: { outline: "none" } }, title);
  const box = el("dialog.card", { onclose: () => (box.remove(), document.activeElement.closest("footer") && document.activeElement.blur()) }, heading, inGame, content, el("div.actions", back, buttons));
  document.body.append(box);
  box.showModal();
  return box;
}

function withdraw(page, token) {
  const closing = new AbortController();
  const { signal } = closing;
  const send = (erase) => () => call("withdraw", token, { erase }, { signal }).then(() => location.reload(), () => signal.aborted || location.reload());
  const ask = (...parts) => dialog(...parts).addEventListener("close", () => closing.abort());
  const erase = plainButton(page.outcome ? "Erase my data" : "Withdraw and erase my data", send(true));
  const erasing = "Erasing deletes your answers, your games and your ids for good. It cannot be undone.";
  if (page.outcome) {
    ask("Erase your data?", [el("p", erasing), el("p", "Your code goes too, so hand it in first if you are to be paid by it.")], erase);
  } else {
    const text = el("p", "You may stop now, with no need to give a reason. You can leave what you did so far for the researchers to use, or have it erased.");
    ask("Withdraw from the study?", [text, el("p", erasing)], plainButton("Withdraw and leave my data", send(false)), erase);
  }
}

/** `page` is the participant's present one, or null for somebody who has not consented. */
export function showRights(study, page, token) {
  const joined = page?.participant;
  const consent = async () => dialog("Consent", prose((joined ? await call("consent", token) : study).consent));
  const contact = study.contact || "Please ask the researchers through the place where you found this study.";
  fill(
    footer,
    joined && el("span", "Your id: ", el("code", page.participant)),
    page && plainButton("Consent text", consent),
    plainButton("Contact", () => dialog("Whom to contact", [prose(contact), joined && el("p", `Please give your id: ${page.participant}`)])),
    joined && plainButton(page.outcome ? "Erase my data" : "Withdraw", () => withdraw(page, token)),
  );
  document.body.append(footer);
}
