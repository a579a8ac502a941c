// The sheet of sprites that the server draws for a kitchen.

import { persist } from "./api.js";
import { el } from "./dom.js";

const sheets = new Map();

export async function loadSprites(atlas) {
  if (!sheets.has(atlas.url)) {
    sheets.set(atlas.url, persist(async () => createImageBitmap(await (await fetch(atlas.url)).blob())));
  }
  return new Sprites(atlas, await sheets.get(atlas.url));
}

class Sprites {
  constructor(atlas, sheet) {
    this.atlas = atlas;
    this.sheet = sheet;
  }

  /** Draws a sprite centred on (x, y). */
  draw(context, name, x, y, size) {
    const { side, sprites } = this.atlas;
    const [left, top] = sprites[name];
    context.drawImage(this.sheet, left, top, side, side, x - size / 2, y - size / 2, size, size);
  }

  /** A small canvas of things in a unit square, or of one sprite by its name. */
  picture(things) {
    const side = 160;
    const canvas = el("canvas.sprite", { width: side, height: side });
    const context = canvas.getContext("2d");
    context.imageSmoothingQuality = "high";
    for (const [name, x, y, size] of typeof things === "string" ? [[things, 0.5, 0.5, 1]] : things) {
      this.draw(context, name, x * side, y * side, size * side);
    }
    return canvas;
  }
}
