// The WebSocket to the server. It connects again by itself, until the server says its last.

import { answers, toJson } from "./api.js";

// A link that dies closes no socket, so each end listens for the other's beats. They come often only in a game.
// Beats are counted, and not seconds, so that a page which stalls does not blame the link.
const BEAT_MS = 350;
const MOST_MISSED = { playing: 4, otherwise: 40 };
const RETRY_MS = 700;
const FAILURES_TO_BLAME = 4;

export const socketTo = (path) => new WebSocket(new URL(`api/${path}`, location.href).href.replace(/^http/, "ws"));

/**
 * Says `hello`, and gives `hear` each message, until `signal` aborts. Returns the function that sends.
 * While there is no link, `hear` gets the phase `offline`, which is `blocked` if only WebSockets fail.
 */
export function connect(hello, hear, signal) {
  let socket, timer, phase;
  let [rejoins, failures, missed, answered] = [false, 0, 0, 0];
  const send = (message) => socket.readyState === WebSocket.OPEN && socket.send(toJson(message));

  function drop() {
    clearTimeout(timer);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function lost() {
    drop();
    timer = setTimeout(open, RETRY_MS);
    answers().then((does) => (answered = does ? answered + 1 : 0));
    hear({ phase: (phase = "offline"), blocked: Math.min(++failures, answered) >= FAILURES_TO_BLAME });
  }

  function listen() {
    if (++missed > (MOST_MISSED[phase] ?? MOST_MISSED.otherwise)) lost();
    else timer = setTimeout(listen, BEAT_MS);
  }

  /** The game comes back from a tab that has closed, but only to a page that somebody is looking at. */
  function lookAgain() {
    timer = setTimeout(document.hidden ? lookAgain : open, RETRY_MS);
  }

  function open() {
    socket = socketTo("play");
    missed = 0;
    listen();
    socket.onopen = () => send({ ...hello, rejoins, yields: phase === "elsewhere" });
    socket.onclose = lost;
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      const isStale = phase === "elsewhere" && message.phase === phase;
      missed = 0;
      if (message.beat) return send({ type: "beat" });
      if (message.phase) [phase, rejoins, failures] = [message.phase, true, 0];
      if (message.last) drop();
      if (message.phase === "elsewhere") lookAgain();
      if (!isStale) hear(message);
    };
  }

  open();
  signal.addEventListener("abort", drop);
  return send;
}
