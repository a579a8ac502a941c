// The page of `coplay replay --web`: pause, step, seek and speed, with the minds of each moment.

import { call, pause } from "./api.js";
import { Board } from "./board.js";
import { noticeCard } from "./cards.js";
import { el, fill, keyRows, show } from "./dom.js";
import { loadSprites } from "./sprites.js";
import { openThoughts } from "./thought.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
const JUMP_MS = 5000;
const MOST_CHUNKS = 40;
const LOOK_AGAIN_MS = 2000;
const HINTS = [[["←", "→"], "Step"], [["PgUp", "PgDn"], "5 s"], [["0–9"], "Seek"], [["↑", "↓"], "Speed"], [["M"], "Minds"]];
const secret = location.hash.slice(1);

/** The recording's moments, fetched a chunk at a time. `at` gives nothing for one that is on its way. */
function moments({ ticks, chunk }) {
  const chunks = new Map();
  const load = (number) => {
    if (chunks.has(number) || number * chunk > ticks) return;
    if (chunks.size >= MOST_CHUNKS) chunks.delete(chunks.keys().next().value);
    chunks.set(number, []);
    call(`replay/${number}`, secret).then((found) => chunks.set(number, found));
  };
  return (tick) => {
    const number = Math.floor(tick / chunk);
    [number, number + 1].forEach(load);
    return chunks.get(number)?.[tick % chunk];
  };
}

async function watch(about) {
  const { ticks, marks, status, talk, thoughts } = about;
  const tickMs = about.board.stage.tick_ms;
  const board = new Board(about.board, "Replay", await loadSprites(about.board.atlas));
  const at = moments(about);
  let [position, playing, speed, painted, shown] = [about.first, true, 1, null, null];
  const seek = (place) => (position = Math.max(0, Math.min(place, ticks)));
  const pauseAt = (place) => (seek(place), (playing = false));
  const toggle = () => (seek(!playing && position === ticks ? 0 : Math.ceil(position)), (playing = !playing));
  const faster = (by) => (speed = SPEEDS[SPEEDS.indexOf(speed) + by] ?? speed);

  const track = el("input", { type: "range", max: ticks, ariaLabel: "Tick", oninput: () => seek(Number(track.value)) });
  const signs = marks.map(([tick, won]) => el(won ? "i.won" : "i.fault", { style: { left: `${(100 * tick) / ticks}%` } }, won ? "▲" : "▼"));
  const [button, state] = [el("button", { onclick: toggle }), el("output")];
  const think = () => {
    const latest = Math.max(0, thoughts.findLastIndex((tick) => tick <= position));
    if (thoughts.length) openThoughts(latest, thoughts.length, (number) => call(`thoughts/${number}`, secret), pauseAt);
  };
  const opener = thoughts.length > 0 && el("button", { onclick: think }, el("kbd", "T"), "Thought");
  board.parts.foot.replaceWith(el("div.controls", el("div.track", signs, track), button, opener, keyRows(HINTS), state));
  board.element.classList.add("replay");
  document.title = `${about.title} · coplay`;
  show(board.element);

  const jump = Math.max(1, Math.floor(JUMP_MS / tickMs));
  const keys = {
    Space: toggle,
    ArrowLeft: () => pauseAt(Math.ceil(position) - 1),
    ArrowRight: () => pauseAt(Math.ceil(position) + 1),
    PageUp: () => seek(position - jump),
    PageDown: () => seek(position + jump),
    Home: () => seek(0),
    End: () => seek(ticks),
    ArrowUp: () => faster(1),
    ArrowDown: () => faster(-1),
    KeyT: think,
    KeyM: () => (board.parts.minds.hidden = !board.parts.minds.hidden),
    ...Object.fromEntries([...Array(10).keys()].map((tenth) => [`Digit${tenth}`, () => seek(Math.floor((ticks * tenth) / 10))])),
  };
  addEventListener("keydown", (event) => {
    if (!keys[event.code] || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    button.blur();
    keys[event.code]();
  });

  function frame(now) {
    const next = Math.min(ticks, position + (playing ? (Math.min(now - (painted ?? now), 250) * speed) / tickMs : 0));
    const moment = at(Math.ceil(next));
    painted = now;
    if (moment) {
      const [scene, minds] = moment;
      position = next;
      playing &&= position < ticks;
      if (moment !== shown) {
        const said = talk.findLastIndex(([tick]) => tick <= scene.tick) + 1;
        if (said !== board.chat.said) board.chat.reset(talk.slice(0, said).map(([, line]) => line), said);
        board.update({ scene, minds });
      }
      shown = moment;
      board.kitchen.paint(scene, (1 - scene.tick + position) * tickMs);
      const how = position === ticks && status !== "finished" ? status : playing ? `${speed}×` : "paused";
      state.value = `tick ${scene.tick} of ${ticks} · ${how}`;
      track.value = position;
      if (button.dataset.playing !== `${playing}`) fill(button, el("kbd", "Space"), playing ? "Pause" : "Play").dataset.playing = playing;
    }
    requestAnimationFrame(frame);
  }
  requestAnimationFrame(frame);
  // Moments that are at hand go on playing when the server has gone, and the rest would not come.
  for (;;) await pause(LOOK_AGAIN_MS).then(() => call("replay/there", secret));
}

addEventListener("hashchange", () => location.reload());
call("replay", secret).then(watch).catch((error) => show(el("div.cover", noticeCard("This link does not work", error.message))));
