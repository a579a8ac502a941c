// All that has been said in a game. A scene holds only the latest lines, so the earlier ones are kept here.

import { el, fill } from "./dom.js";

export class ChatLog {
  /** `line` builds the element of one line. */
  constructor(line) {
    this.line = line;
    this.said = 0;
    this.element = el("div.lines", { role: "log", tabIndex: -1 });
  }

  /** Shows these lines alone. `said` counts the game's lines up to the last of them. */
  reset(lines, said) {
    this.said = said;
    fill(this.element, lines.map(this.line)).scrollTop = this.element.scrollHeight;
  }

  /** Adds those of the latest lines that are new. It stays where it is for somebody who has scrolled back. */
  add(latest, said) {
    if (said <= this.said) return;
    const { element } = this;
    const follows = element.scrollHeight - element.scrollTop - element.clientHeight < 24;
    element.append(...latest.slice(this.said - said).map(this.line));
    this.said = said;
    if (follows) element.scrollTop = element.scrollHeight;
  }
}
