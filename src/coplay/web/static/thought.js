// One thought of a replay: its prompt and its answer, beside the truth that was hidden.

import { el, fill } from "./dom.js";

/**
 * @typedef {object} Thought
 * @property {string} title
 * @property {number} tick When it was asked.
 * @property {[string, string][]} facts
 * @property {string} prompt
 * @property {string} answer
 */

/**
 * Opens a dialog that leafs through a game's thoughts.
 * @param {number} first The number of the one to begin with.
 * @param {number} count
 * @param {(number: number) => Promise<Thought>} load
 * @param {(tick: number) => void} seek Takes the kitchen behind the dialog to a thought's moment.
 */
export function openThoughts(first, count, load, seek) {
  let wanted = first;
  const [title, body] = [el("h1", { tabIndex: -1, autofocus: true }), el("div.columns")];
  /** @type {(label: string, onclick: () => void) => HTMLButtonElement} */
  const button = (label, onclick) => el("button", { type: "button", onclick }, label);
  /** @type {(label: string, text: string) => HTMLElement[]} */
  const long = (label, text) => [el("h3", label), el("pre", { tabIndex: 0 }, text)];

  /** @param {number} number */
  async function go(number) {
    if (number < 0 || number >= count) return;
    const thought = await load((wanted = number));
    if (wanted !== number) return;
    seek(thought.tick);
    fill(title, thought.title);
    const facts = thought.facts.map(([label, text]) => el("div", el("h3", label), el("p", text)));
    fill(body, el("div", long("Prompt", thought.prompt)), el("div", el("div.facts", facts), long("Answer", thought.answer)));
  }

  const buttons = [button("← Earlier", () => go(wanted - 1)), button("Later →", () => go(wanted + 1)), button("Close", () => box.close())];
  /** @type {HTMLDialogElement} */
  const box = el("dialog.card.thought", el("div.heading", title, el("div", buttons)), body);
  box.onclose = () => box.remove();
  box.onkeydown = (event) => {
    if (event.code === "ArrowLeft" || event.code === "ArrowRight") go(wanted + (event.code === "ArrowLeft" ? -1 : 1));
  };
  document.body.append(box);
  box.showModal();
  go(first);
}
