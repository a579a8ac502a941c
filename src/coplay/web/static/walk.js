// Shows the player's own steps at once, and corrects them from the server. Walking is the only rule known here.

/**
 * @typedef {"N" | "S" | "E" | "W"} Way
 * @typedef {[number, number]} Cell
 * @typedef {[name: string, x: number, y: number, size: number, dx: number, dy: number, motion: string]} Thing
 * @typedef {object} Known What the server says of the chef after a tick.
 * @property {Cell} pos
 * @property {Way} facing
 * @property {Cell[]} others Where the other chefs stand.
 * @property {number} heard The number of the last step that has reached the server.
 * @property {Way[]} queued The steps that have reached it and are not yet played.
 * @property {[number, number]} own Where the chef's sprites begin and end among the scene's things.
 * @property {Record<Way, Thing[]>} poses Its sprites in the cell (0, 0).
 */

/** @type {Record<string, Way | undefined>} */
const WAYS = { north: "N", south: "S", east: "E", west: "W" };
const STEPS = { N: [0, -1], S: [0, 1], E: [1, 0], W: [-1, 0] };
const REPEAT_AFTER_MS = 200;
const LONGEST_GLIDE_MS = 250;
const MOST_AHEAD_MS = 1000;

export class Walker {
  /**
   * @param {Cell[]} floor
   * @param {number} tickMs
   * @param {(message: object) => void} send
   */
  constructor(floor, tickMs, send) {
    this.floor = new Set(floor.map(String));
    this.tickMs = tickMs;
    this.send = send;
    /** @type {Known | null} */
    this.known = null;
    /** @type {{number: number, way: Way}[]} The steps on their way to the server. */
    this.sent = [];
    /** @type {Map<string, {way: Way, since: number}>} */
    this.held = new Map();
    this.count = 0;
    /** When the steps so far will have had a tick each. */
    this.freeAt = 0;
    this.timer = 0;
    /** @type {{pos: Cell, facing: Way, from: Cell, since: number} | null} */
    this.shown = null;
  }

  /** @param {Known | null} known Null while the server alone moves the chef. */
  follow(known) {
    this.known = known;
    this.sent = this.sent.filter(({ number }) => known && number > known.heard);
    if (!known) this.held.clear();
    this.place();
  }

  /**
   * @param {string} code
   * @param {string} command
   * @returns {boolean} Whether the key was taken as a step. If not, it is the server's to judge.
   */
  press(code, command) {
    const [way, now] = [WAYS[command], performance.now()];
    if (!way || !this.known) return false;
    this.held.set(code, { way, since: now });
    if (this.freeAt - now <= this.tickMs) this.step(way, now);
    this.repeat();
    return true;
  }

  /** @param {string} [code] By default, every key. */
  release(code) {
    if (code) this.held.delete(code);
    else this.held.clear();
    this.repeat();
  }

  /** The key that went down last repeats once a tick. */
  repeat() {
    clearTimeout(this.timer);
    const last = [...this.held.values()].at(-1);
    if (!last) return;
    const due = Math.max(this.freeAt, last.since + REPEAT_AFTER_MS);
    this.timer = setTimeout(() => {
      // Counted from when it was due, so that late timers do not slow the chef.
      if (this.held.size) this.step(last.way, Math.max(due, performance.now() - this.tickMs));
      this.repeat();
    }, due - performance.now());
  }

  /**
   * @param {Way} way
   * @param {number} at
   */
  step(way, at) {
    this.freeAt = Math.max(this.freeAt, at) + this.tickMs;
    if (this.sent.length > Math.max(2, MOST_AHEAD_MS / this.tickMs)) return;
    this.sent.push({ number: ++this.count, way });
    this.send({ type: "walk", way, number: this.count });
    this.place();
  }

  /** Plays the steps that the server has not, from where it last had the chef. */
  place() {
    const { known, shown } = this;
    if (!known) return void (this.shown = null);
    const [taken, now] = [known.others.map(String), performance.now()];
    let { pos, facing } = known;
    for (facing of [...known.queued, ...this.sent.map(({ way }) => way)]) {
      /** @type {Cell} */
      const next = [pos[0] + STEPS[facing][0], pos[1] + STEPS[facing][1]];
      if (this.floor.has(`${next}`) && !taken.includes(`${next}`)) pos = next;
    }
    if (!shown) this.shown = { pos, facing, from: [0, 0], since: 0 };
    else if (`${pos}` === `${shown.pos}`) shown.facing = facing;
    else {
      const [x, y] = [0, 1].map((axis) => shown.pos[axis] + shown.from[axis] * this.behind(now) - pos[axis]);
      this.shown = { pos, facing, from: [x, y], since: now };
    }
  }

  /** @param {number} now */
  behind(now) {
    const share = (now - (this.shown?.since ?? 0)) / Math.min(this.tickMs, LONGEST_GLIDE_MS);
    return 1 - Math.max(0, Math.min(1, share));
  }

  /**
   * @param {Thing[]} things A scene's.
   * @param {number} now
   * @returns {Thing[]} The same, with the chef where it is shown.
   */
  over(things, now) {
    const { known, shown } = this;
    if (!known || !shown) return things;
    const behind = this.behind(now);
    const [x, y] = [0, 1].map((axis) => shown.pos[axis] + shown.from[axis] * behind);
    const hop = 0.05 * Math.sin(Math.PI * behind);
    /** @type {Thing[]} */
    const own = known.poses[shown.facing].map(([name, right, down, size]) => {
      return [name, x + right, y + down - (name.startsWith("sign/") ? 0 : hop), size, 0, 0, ""];
    });
    const isAhead = `${shown.pos}${shown.facing}` !== `${known.pos}${known.facing}`;
    const all = [...things.slice(0, known.own[0]), ...own, ...things.slice(known.own[1])];
    return isAhead ? all.filter(([name]) => name !== "sign/focus") : all;
  }
}
