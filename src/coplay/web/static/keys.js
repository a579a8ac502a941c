// Passes keys and chat to the server, which alone knows what they do. Keys go by their place, on any layout.

import { isComposing } from "./dom.js";
import { toggleMute } from "./sound.js";

/** Listens until `signal` aborts. Keys count only while `isLive()`. Returns the function that reports the focus. */
export function listen(board, walker, send, isLive, signal) {
  const { input, help, parts, facts } = board;
  const down = new Set();
  const on = (target, type, handler) => target.addEventListener(type, handler, { signal });
  const invitation = `Press ${facts.caps.chat?.[0]} to type`;
  let typingSince = 0;

  function releaseAll() {
    down.forEach((code) => send({ type: "up", code }));
    down.clear();
    walker.release();
  }

  function type(event) {
    if (event.repeat || !["Enter", "Escape"].includes(event.key)) return;
    if (event.key === "Enter" && input.value.trim()) {
      send({ type: "chat", text: input.value, seconds: (performance.now() - typingSince) / 1000 });
    }
    input.value = "";
    input.blur();
    event.preventDefault();
  }

  function press(event) {
    const { code } = event;
    const command = facts.keys[code];
    if (!command || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (event.repeat) return;
    if (command === "chat") input.focus();
    else if (command === "help") board.nextHelp();
    else if (command === "mute") toggleMute();
    else if (command === "mind") parts.minds.hidden = !parts.minds.hidden;
    else if (command === "pause" && !help.hidden) help.hidden = true;
    else if (!walker.press(code, command)) {
      down.add(code);
      send({ type: "down", code });
    }
  }

  function tellFocus() {
    const focused = document.hasFocus() && !document.hidden;
    board.element.classList.toggle("unfocused", !focused);
    down.clear();
    walker.release();
    send({ type: "focus", on: focused });
  }

  // The arrows go on steering while a line is typed. With Shift, Ctrl or Alt they move in the line.
  on(window, "keydown", (event) => {
    if (isComposing(event) || document.querySelector("dialog[open]")) return;
    if (event.target === input && (event.shiftKey || !event.key.startsWith("Arrow"))) type(event);
    else if (isLive()) press(event);
  });
  on(window, "keyup", ({ code }) => (down.delete(code) ? send({ type: "up", code }) : code && walker.release(code)));
  on(input, "focus", () => {
    typingSince = performance.now();
    input.placeholder = "Enter sends, Esc cancels";
    releaseAll();
  });
  on(input, "blur", () => (input.placeholder = invitation));
  on(window, "focus", tellFocus);
  on(window, "blur", tellFocus);
  on(document, "visibilitychange", tellFocus);
  input.placeholder = invitation;
  return tellFocus;
}
