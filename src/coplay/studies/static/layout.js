// The frame of a study's pages of text.

import { el, meter, show } from "./dom.js";

/** Shows a page. With a `page` from the server it has the study's title and the progress above it. */
export function card(page, ...content) {
  const main = el("main.card", { tabIndex: -1 }, page?.notice && el("p.notice", { role: "alert" }, page.notice), content);
  show(page?.steps && el("header.top", el("span", document.title), meter((page.step + 1) / page.steps)), main);
  scrollTo(0, 0);
  main.focus({ preventScroll: true }); // Space and the arrows scroll, and Tab goes to the first answer.
}

/** A page with a main button. It resolves with what `send` gives, once the server takes it. */
export function asking(page, content, label, send, otherButton) {
  return new Promise((resolve) => {
    const fault = el("p.fault", { role: "alert" });
    const button = el("button.main", { dataset: { key: "Enter" } }, label);
    const fields = el("div.fields", content);
    const onsubmit = async (event) => {
      event.preventDefault();
      button.disabled = true;
      try {
        const sending = send();
        fields.inert = true; // What is changed while the server is out of reach would not be sent.
        resolve(await sending);
      } catch (error) {
        fields.inert = false;
        if (page && error.status === 401) location.reload();
        fault.textContent = error.message;
        button.disabled = false;
      }
    };
    const oninput = () => (fault.textContent = "");
    card(page, el("form", { onsubmit, oninput, noValidate: true }, fields, el("div.actions", fault, otherButton, button)));
  });
}

export const plainButton = (label, onclick) => el("button", { type: "button", onclick }, label);
