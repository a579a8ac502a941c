// The game's screen: the kitchen, with the orders above it and the clock, the minds and the talk beside it.

import { el, fill, keyRows, meter } from "./dom.js";
import { Kitchen } from "./kitchen.js";

const clockFace = (seconds) => `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;

export class Board {
  constructor(page, sprites) {
    this.facts = page.board;
    this.sprites = sprites;
    this.shown = new Map();
    const canvas = el("canvas.kitchen", { role: "img", ariaLabel: "The kitchen" });
    this.kitchen = new Kitchen(canvas, page.board.stage, sprites);
    this.parts = {
      tickets: el("div.tickets"),
      clock: el("b"),
      score: el("b.score"),
      scores: el("div.scores"),
      minds: el("div.minds"),
      pool: el("div.panel.pool"),
      chat: el("div.lines", { role: "log" }),
      choices: el("div.panel.choices"),
      foot: el("div.foot"),
    };
    const { tickets, clock, score, scores, minds, pool, chat, choices, foot } = this.parts;
    this.input = el("input", { type: "text", maxLength: 500, placeholder: "Press Enter to type", ariaLabel: "Chat" });
    this.input.hidden = !Object.values(page.board.keys).includes("chat");
    this.help = el("div.panel.help", { hidden: true }, this.allKeys());
    this.cover = el("div.cover");
    this.element = el(
      "main.game",
      tickets,
      el("div.panel.totals", el("h3", page.title), el("div", sprites.picture("sign/clock"), clock, sprites.picture("sign/coin"), score), scores),
      canvas,
      el("div.side", minds, pool, el("div.panel.talk", el("h3", "Talk"), chat, this.input), this.help, choices),
      foot,
      this.cover,
    );
    this.update({ scene: page.board.scene });
  }

  /** Takes in a message from the server. */
  update({ scene, prompt = null, minds = [] }) {
    if (scene.tick !== this.scene?.tick) this.sceneAt = performance.now();
    this.scene = scene;
    this.element.dataset.tick = scene.tick;
    this.put("clock", scene.seconds_left, clockFace);
    this.put("score", scene.score, String);
    this.put("scores", scene.scores, (lines) => lines.map((line) => this.line(line)));
    this.put("chat", scene.chat, (lines) => lines.map((line) => this.line(line)));
    this.put("pool", scene.pool, (lines) => lines.length > 0 && [el("h3", "Tasks"), lines.map((line) => this.line(line))]);
    this.put("minds", minds, (cards) => cards.map((mind) => this.mind(mind)));
    this.put("choices", prompt, () => prompt?.choices.length > 0 && [el("h3", prompt.text), keyRows([...prompt.choices, [["Esc"], "Cancel"]])]);
    this.put("foot", this.banner(scene, prompt), (banner) =>
      banner ? el("div.banner", el("b", banner[0]), keyRows(banner[1])) : keyRows(this.facts.firstKeys),
    );
    this.put("tickets", scene.tickets.map(({ left, seconds, urgent, ...rest }) => rest), () => scene.tickets.map((each) => this.ticket(each)));
    scene.tickets.forEach(({ left, seconds, urgent }, at) => {
      const timer = this.parts.tickets.children[at].querySelector(".timer");
      timer.dataset.left = urgent ? "little" : left < 0.5 ? "half" : "much";
      fill(timer, left !== null && [meter(left), `${seconds}s`]);
    });
  }

  paint(now) {
    this.kitchen.paint(this.scene, Math.max(0, now - this.sceneAt));
  }

  /** Builds a part again only when what it shows has changed. */
  put(name, value, build) {
    const text = JSON.stringify(value);
    if (this.shown.get(name) !== text) fill(this.parts[name], build(value));
    this.shown.set(name, text);
  }

  banner(scene, prompt) {
    const { approve, disapprove, read } = this.facts.caps;
    if (prompt && !prompt.choices.length) return [prompt.text, []];
    if (scene.proposal) return [scene.proposal, [[approve, "Yes"], [disapprove, "No"]].filter(([caps]) => caps.length)];
    if (scene.notice) return [scene.notice, []];
    return scene.unread ? [`Unread messages: ${scene.unread}`, [[read, "Read"]]] : null;
  }

  line([seat, who, text]) {
    return el("p", el("b", { style: { color: this.facts.seats[seat]?.color } }, `${who}: `), text);
  }

  ticket({ label, pays, dish, needs, private: own }) {
    const picture = (things) => this.sprites.picture(things);
    return el(
      own ? "div.ticket.own" : "div.ticket",
      el("b", label, own && picture("sign/phone")),
      el("div.needs", picture(dish), needs.map(picture)),
      el("div.pays", picture("sign/coin"), `${pays}`, el("span.timer")),
    );
  }

  mind({ seat, doing, believes, thinking_s: thinking, plan }) {
    const { seats } = this.facts;
    const fact = (title, text) => text && [el("h3", title), el("p", text)];
    return el(
      "div.panel",
      el("b", { style: { color: seats[seat].color } }, seats[seat].name),
      thinking !== null && el("small", "thinking…"),
      fact("Is doing", doing),
      believes.map(([chef, text]) => fact(seats[chef].partner ? `Thinks ${seats[chef].name} is doing` : "Thinks you are doing", text)),
      fact("Plan", plan),
    );
  }

  allKeys() {
    const { taskKeys, talkKeys, caps } = this.facts;
    const others = [...talkKeys, ...(caps.mind.length ? [[caps.mind, "Hide or show the panel"]] : [])];
    const group = (title, rows) => el("div", el("h3", title), rows.length ? keyRows(rows) : "None in this game.");
    return [group("Ask for a task", taskKeys), group("Talk and control", others)];
  }
}
