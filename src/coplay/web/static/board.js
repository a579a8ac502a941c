// The game's screen: the kitchen, with the orders above it and the clock, the minds and the talk beside it.

import { ChatLog } from "./chat.js";
import { clockFace, el, fill, keyRows, meter } from "./dom.js";
import { Kitchen } from "./kitchen.js";
import { isMuted, loadSounds, playSound } from "./sound.js";

const HURRY_S = 10;

/** A hat's colour, light enough to be read as text. */
export const inColor = (color) => ({ style: { color: color && `color-mix(in srgb, ${color}, white 45%)` } });

export class Board {
  /** A board with no keys among its `facts` is only watched. */
  constructor(facts, title, sprites) {
    this.facts = facts = { keys: {}, caps: {}, firstKeys: [], mainKeys: [], taskKeys: [], talkKeys: [], sounds: [], ...facts };
    loadSounds(facts.sounds);
    this.sprites = sprites;
    this.shown = new Map();
    const canvas = el("canvas.kitchen", { role: "img", ariaLabel: "The kitchen" });
    this.kitchen = new Kitchen(canvas, facts.stage, sprites);
    this.chat = new ChatLog((line) => this.line(line));
    this.parts = {
      tickets: el("div.tickets"),
      clock: el("b"),
      score: el("b.score"),
      scores: el("div.scores"),
      lesson: el("div.panel.lesson", { role: "status" }),
      minds: el("div.minds"),
      pool: el("div.panel.pool"),
      choices: el("div.panel.choices"),
      bubbles: el("div.bubbles", { ariaHidden: "true" }),
      standing: el("div.standing", { role: "status" }),
      foot: el("div.foot"),
    };
    const { tickets, clock, score, scores, lesson, minds, pool, choices, bubbles, standing, foot } = this.parts;
    this.input = el("input", { type: "text", maxLength: 500, ariaLabel: "Chat", autocomplete: "off" });
    this.input.hidden = !facts.caps.chat;
    this.help = el("div.panel.help", { hidden: true });
    this.cover = el("div.cover");
    this.element = el(
      "main.game",
      tickets,
      el("div.panel.totals", el("h3", title), el("div", sprites.picture("sign/clock"), clock, sprites.picture("sign/coin"), score), scores),
      el("div.stage", facts.seats.length > 1 && bubbles, canvas, facts.seats.length > 1 && standing),
      el("div.side", lesson, minds, pool, el("div.panel.talk", { hidden: facts.seats.length < 2 }, el("h3", "Talk"), this.chat.element, this.input), this.help, choices),
      foot,
      this.cover,
    );
    this.update({ scene: facts.scene });
  }

  /** Takes in a message from the server. */
  update({ scene, said = 0, prompt = null, minds = [], warning }) {
    const { lesson } = scene;
    if (scene.tick !== this.scene?.tick) {
      this.sceneAt = performance.now();
      scene.sounds.forEach(playSound);
    }
    this.scene = scene;
    this.parts.clock.classList.toggle("fault", scene.seconds_left <= HURRY_S);
    this.parts.score.classList.toggle("swells", scene.pops.some(([, , , good]) => good));
    this.element.dataset.tick = scene.tick;
    this.chat.add(scene.chat, said);
    this.put("clock", scene.seconds_left, clockFace);
    this.put("score", scene.score, String);
    this.put("scores", scene.scores, (lines) => lines.map((line) => this.line(line)));
    this.put("lesson", lesson, () => lesson && [el("h3", lesson.title), el("p", lesson.text), lesson.keys.length > 0 && keyRows([[lesson.keys, ""]])]);
    this.put("pool", scene.pool, (lines) => lines.length > 0 && [el("h3", "Tasks"), lines.map((line) => this.line(line))]);
    this.put("bubbles", scene.bubbles, (lines) => lines.slice(0, 3).map((line) => this.bubble(line)));
    this.put("standing", scene.standing, (agreed) => this.standing(agreed));
    this.put("minds", minds, (cards) => cards.map((mind) => this.mind(mind)));
    this.put("choices", prompt, () => prompt?.choices.length > 0 && [el("h3", prompt.text), keyRows([...prompt.choices, [["Esc"], "Cancel"]])]);
    this.put("foot", [this.banner(scene, prompt, warning), isMuted()], ([banner]) =>
      banner ? el("div.banner", el("b", banner[0]), keyRows(banner[1])) : keyRows(this.hints()),
    );
    this.put("tickets", scene.tickets.map(({ left, seconds, urgent, ...rest }) => rest), () => scene.tickets.map((each) => this.ticket(each)));
    scene.tickets.forEach(({ left, seconds, urgent }, at) => {
      const timer = this.parts.tickets.children[at].querySelector(".timer");
      timer.dataset.left = urgent ? "little" : left < 0.5 ? "half" : "much";
      fill(timer, left !== null && [meter(left), `${seconds}s`]);
    });
  }

  /** Tab shows the main keys, then all of them, and then none. */
  nextHelp() {
    const page = (this.helpPage = this.help.hidden ? "main" : this.helpPage === "main" ? "all" : null);
    const main = () => el("div", el("h3", "Your keys"), keyRows([...this.facts.mainKeys, ...this.keysOf(["help", "All the keys"])]));
    fill(this.help, page === "all" ? this.allKeys() : main()).hidden = !page;
    this.help.classList.toggle("all", page === "all");
  }

  /** Builds a part again only when what it shows has changed. */
  put(name, value, build) {
    const text = JSON.stringify(value);
    if (this.shown.get(name) !== text) fill(this.parts[name], build(value));
    this.shown.set(name, text);
  }

  /** Rows of keys for these `[command, label]`, without those that have no key here. */
  keysOf(...rows) {
    return rows.map(([command, label]) => [this.facts.caps[command] ?? [], label]).filter(([caps]) => caps.length);
  }

  hints() {
    const sound = this.keysOf(["mute", isMuted() ? "Sound is off" : "Sound"]);
    return [...this.facts.firstKeys, ...sound, ...(this.facts.mayPause ? this.keysOf(["pause", "Pause"]) : [])];
  }

  banner(scene, prompt, warning) {
    if (prompt && !prompt.choices.length) return [prompt.text, []];
    if (scene.proposal) return [scene.proposal, this.keysOf(["approve", "Yes"], ["disapprove", "No"])];
    if (scene.notice || warning) return [scene.notice || warning, []];
    return scene.unread ? [`Unread messages: ${scene.unread}`, this.keysOf(["read", "Read"])] : null;
  }

  /** The rules, claims and open requests, and how to lift them. */
  standing(agreed) {
    const chip = ([seat, label, text]) => el("span.chip", { style: { borderColor: this.facts.seats[seat]?.color } }, el("b", `${label} `), text);
    const lift = this.facts.caps.lift ? keyRows(this.keysOf(["lift", "Lift all"])) : this.facts.caps.chat && el("span.muted", "Type “never mind” to lift one");
    return agreed.length > 0 && [agreed.map(chip), lift];
  }

  line([seat, who, text]) {
    return el("p", el("b", inColor(this.facts.seats[seat]?.color), `${who}: `), text);
  }

  bubble([seat, , text]) {
    return el("div.bubble", this.sprites.picture(this.facts.seats[seat]?.sprite ?? "sign/speech"), el("p", el("b", text)));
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

  /** A study leaves out what would name the condition. */
  mind({ seat, about, doing, because, expects, believes, thinking_s: thinking, latency, plan, plan_age_s: age, trouble }) {
    const { seats } = this.facts;
    const fact = (title, text) => !!text && [el("h3", title), el("p", text)];
    return el(
      "div.panel",
      el("b", inColor(seats[seat].color), seats[seat].name),
      thinking !== null && el("small.thinking", about ? `thinking ${thinking.toFixed(1)} s` : "thinking…"),
      about && el("p.muted", about, latency && ` · thinks in ${latency}`),
      fact("Is doing", doing && [el("b", doing), because && ` ${because}`]),
      fact("Believes these are ordered", expects),
      believes.map(([chef, text]) => fact(seats[chef].partner ? `Thinks ${seats[chef].name} is doing` : "Thinks you are doing", text)),
      fact(age == null ? "Plan" : `Plan, ${age.toFixed(1)} s old`, plan),
      trouble && el("p.fault", trouble),
    );
  }

  allKeys() {
    const { taskKeys, talkKeys } = this.facts;
    const others = [...talkKeys, ...this.keysOf(["mind", "Hide or show the panel"])];
    const group = (title, rows) => el("div", el("h3", title), rows.length ? keyRows(rows) : "None in this game.");
    return [group("Ask for a task", taskKeys), group("Talk and control", others)];
  }
}
