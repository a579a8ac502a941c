// All that has been said in a game. A scene holds only the latest lines, so the earlier ones are kept here.

import { el, fill } from "./dom.js";

export class ChatLog {
  /** `line` builds the element of one line. */
  constructor(line) {
    this.line = line;
    this.said = 0;
    this.follows = true;
    const element = (this.element = el("div.lines", { role: "log", tabIndex: -1 }));
    let top = 0;
    element.onscroll = () => {
      const atEnd = element.scrollHeight - element.scrollTop - element.clientHeight < 8;
      this.follows = atEnd || (this.follows && element.scrollTop >= top);
      top = element.scrollTop;
    };
    new ResizeObserver(() => this.follow()).observe(element); // The panels above it come and go.
  }

  /** Keeps the latest line in sight, but not for somebody who has scrolled back. */
  follow() {
    if (this.follows) this.element.scrollTop = this.element.scrollHeight;
  }

  /** Shows these lines alone. `said` counts the game's lines up to the last of them. */
  reset(lines, said) {
    this.said = said;
    fill(this.element, lines.map(this.line));
    this.follow();
  }

  /** Adds those of the latest lines that are new. */
  add(latest, said) {
    if (said <= this.said) return;
    this.element.append(...latest.slice(this.said - said).map(this.line));
    this.said = said;
    this.follow();
  }
}
