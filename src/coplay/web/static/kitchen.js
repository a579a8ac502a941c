// Paints a scene on a canvas. A scene says where every sprite goes, so no rule of the game is known here.

const MARGIN = 0.16;
const HEADROOM = 0.2;
const LONGEST_GLIDE_MS = 250;
const POP_MS = 1400;
const [INK, NIGHT, PAPER, GOLD, BAD] = ["#33263a", "#1f2438", "#fff8e8", "#ffc94d", "#ff7a6b"];
const BARS = { work: "#4fd06f", burn: "#ff5a47" };
const FONT = "system-ui, sans-serif";

function box(context, color, x, y, width, height, radius) {
  context.fillStyle = color;
  context.beginPath();
  context.roundRect(x, y, width, height, radius);
  context.fill();
}

export class Kitchen {
  constructor(canvas, stage, sprites) {
    Object.assign(this, { canvas, stage, sprites, context: canvas.getContext("2d") });
  }

  /** Paints the scene as it is so long after its tick, with these `things` if the page has moved some of its own. */
  paint(scene, ageMs, things = scene.things) {
    const { canvas, context, stage } = this;
    if (!this.fit() || (things === this.settled && ageMs >= stage.tick_ms)) return;
    this.settled = ageMs >= stage.tick_ms ? things : null; // Nothing moves until the next tick.
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.drawImage(this.backdrop, 0, 0);
    context.textAlign = "center";
    context.textBaseline = "middle";
    const age = Math.min(ageMs, stage.tick_ms);
    const behind = Math.max(0, 1 - age / Math.min(stage.tick_ms, LONGEST_GLIDE_MS));
    const seconds = (scene.tick * stage.tick_ms + age) / 1000;
    things.forEach((thing) => this.thing(thing, behind, seconds));
    scene.bars.forEach((bar) => this.bar(bar));
    scene.hints.forEach((hint) => this.hint(hint));
    scene.pops.forEach((pop) => this.pop(pop, age));
  }

  at(x, y) {
    return [this.left + x * this.cell, this.top + y * this.cell];
  }

  /** Follows the canvas's size on screen. False while it has none. */
  fit() {
    const { canvas, stage } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((px) => Math.round(px * devicePixelRatio));
    if (!width || !height) return false;
    if (this.backdrop && canvas.width === width && canvas.height === height) return true;
    Object.assign(canvas, { width, height });
    this.settled = null;
    const fits = Math.min(width / (stage.width + 2 * MARGIN), height / (stage.height + 2 * MARGIN + HEADROOM));
    const cell = (this.cell = Math.max(2, Math.floor(fits)));
    this.left = Math.round((width - stage.width * cell) / 2);
    this.top = Math.round((height - (stage.height - HEADROOM) * cell) / 2);

    this.backdrop = Object.assign(document.createElement("canvas"), { width, height });
    const context = this.backdrop.getContext("2d");
    context.imageSmoothingQuality = this.context.imageSmoothingQuality = "high";
    const frame = (color, rim, lift, radius) =>
      box(context, color, this.left - rim, this.top - rim, stage.width * cell + 2 * rim, stage.height * cell + 2 * rim - lift, radius);
    const margin = MARGIN * cell;
    frame("#6b4438", margin, 0, margin * 1.4);
    frame("#a8714c", margin, margin / 2, margin * 1.4);
    frame(INK, margin * 0.2, 0, margin / 3);
    for (const [name, x, y] of stage.tiles) this.sprites.draw(context, name, ...this.at(x, y), cell);
    return true;
  }

  thing([name, x, y, size, dx, dy, motion], behind, seconds) {
    const hop = (dx || dy) && !name.startsWith("sign/") ? 0.05 * Math.sin(Math.PI * behind) : 0;
    const pulse = motion === "pulse" ? 1 + 0.05 * Math.sin(9 * seconds + x) : 1;
    const risen = motion === "rise" ? (seconds / 1.2 + x / 3) % 1 : 0;
    this.context.globalAlpha = motion === "rise" ? 0.9 * Math.sin(Math.PI * risen) : 1;
    const place = this.at(x + dx * behind, y + dy * behind - hop - 0.2 * risen);
    this.sprites.draw(this.context, name, ...place, size * pulse * this.cell);
    this.context.globalAlpha = 1;
  }

  bar([x, y, fill, kind]) {
    const { context, cell } = this;
    const [left, top] = this.at(x - 0.35, y - 0.05);
    const [width, height, rim] = [0.7 * cell, 0.1 * cell, cell / 40];
    box(context, INK, left - rim, top - rim, width + 2 * rim, height + 2 * rim, cell);
    box(context, PAPER, left, top, width, height, cell);
    box(context, BARS[kind], left, top, width * fill, height, cell);
  }

  /** Why using a station did nothing. */
  hint([x, y, text]) {
    const { canvas, context } = this;
    const size = Math.max(12 * devicePixelRatio, canvas.height / 34);
    context.font = `bold ${size}px ${FONT}`;
    const [width, height] = [context.measureText(text).width + 1.2 * size, 1.7 * size];
    const [middle, centre] = this.at(x, y);
    const left = Math.max(2, Math.min(middle - width / 2, canvas.width - width - 2));
    const top = Math.max(2, Math.min(centre - height / 2, canvas.height - height - 2));
    box(context, GOLD, left - 2, top - 2, width + 4, height + 4, size);
    box(context, NIGHT, left, top, width, height, size);
    context.fillStyle = GOLD;
    context.fillText(text, left + width / 2, top + height / 2);
  }

  pop([x, y, text, good, bornMs], age) {
    const { canvas, context } = this;
    const gone = Math.min(1, (bornMs + age) / POP_MS);
    const size = 0.42 * this.cell * (text.length < 7 ? 1.25 : 0.55);
    Object.assign(context, { font: `bold ${size}px ${FONT}`, lineJoin: "round", lineWidth: size / 5 });
    Object.assign(context, { strokeStyle: INK, fillStyle: good ? GOLD : BAD, globalAlpha: Math.min(1, 3 * (1 - gone)) });
    const [middle, top] = this.at(x, y - 0.6 * Math.sqrt(gone));
    const half = context.measureText(text).width / 2 + size / 5;
    const place = [Math.max(half, Math.min(middle, canvas.width - half)), Math.max(size / 2, top)];
    context.strokeText(text, ...place);
    context.fillText(text, ...place);
    context.globalAlpha = 1;
  }
}
