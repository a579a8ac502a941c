// The WebSocket to the server. It connects again by itself, until the server says its last.

import { toJson } from "./api.js";

// A link that dies closes no socket, but the server says something every few seconds.
const LONGEST_SILENCE_MS = 15_000;
const RETRY_MS = 700;

export const socketTo = (path) => new WebSocket(new URL(`api/${path}`, location.href).href.replace(/^http/, "ws"));

/**
 * Says `hello`, and gives `hear` each message, until `signal` aborts. Returns the function that sends.
 * While there is no link, `hear` gets the phase `offline`, with the number of tries that have failed.
 */
export function connect(hello, hear, signal) {
  let socket, timer;
  let [rejoins, failures] = [false, 0];

  function drop() {
    clearTimeout(timer);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function lost() {
    drop();
    timer = setTimeout(open, RETRY_MS);
    hear({ phase: "offline", failures: ++failures });
  }

  function open() {
    socket = socketTo("play");
    timer = setTimeout(lost, LONGEST_SILENCE_MS);
    socket.onopen = () => socket.send(toJson({ ...hello, rejoins }));
    socket.onclose = lost;
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      clearTimeout(timer);
      timer = setTimeout(lost, LONGEST_SILENCE_MS);
      if (message.phase) [rejoins, failures] = [true, 0];
      if (message.last) drop();
      hear(message);
    };
  }

  open();
  signal.addEventListener("abort", drop);
  return (message) => socket.readyState === WebSocket.OPEN && socket.send(toJson(message));
}
