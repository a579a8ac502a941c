// Before consent, so that nobody uses up their id on a device or a network that cannot play.

import { answers } from "./api.js";
import { el, fill } from "./dom.js";
import { card, plainButton } from "./layout.js";
import { socketTo } from "./link.js";

const ECHOES = 7;
const ECHO_LIMIT_MS = 12_000;

/** The median round trip over a WebSocket in milliseconds, or null if none gets through. */
function roundTrip() {
  return new Promise((resolve) => {
    const [socket, trips] = [socketTo("echo"), []];
    let sent;
    const ping = () => ((sent = performance.now()), socket.send("ping"));
    const end = () => {
      resolve(trips.sort((one, other) => one - other)[trips.length >> 1] ?? null);
      socket.close();
    };
    socket.onopen = ping;
    socket.onclose = end;
    socket.onmessage = () => (trips.push(performance.now() - sent) < ECHOES ? ping() : end());
    setTimeout(end, ECHO_LIMIT_MS);
  });
}

/** Resolves with true once all checks have passed and the person goes on, and with false if they give up. */
export function checkDevice(study) {
  return new Promise((resolve) => {
    const leaving = new AbortController();
    const leave = (passed) => () => (leaving.abort(), resolve(passed));
    const rows = Object.fromEntries(["Keyboard", "Screen", "Connection", "Speed"].map((name) => [name, el("li")]));
    const next = el("button.main", { onclick: leave(true), disabled: true }, "Continue");
    const again = plainButton("Check again", connection);
    const giveUp = plainButton("I cannot take part", leave(false));

    function say(name, passed, text) {
      fill(rows[name], el("b", name), el("span.muted", text)).dataset.passed = passed;
      const was = next.disabled;
      next.disabled = giveUp.hidden = false;
      if (Object.values(rows).every((row) => row.dataset.passed === "true")) giveUp.hidden = true;
      else next.disabled = true;
      if (was && !next.disabled) next.focus();
    }

    function screen() {
      const fits = innerWidth >= study.minWidth;
      const advice = window.screen.width >= study.minWidth ? "Make it wider, or zoom out." : "Please open the link on a computer.";
      say("Screen", fits, fits ? "The window is wide enough." : `The game needs a window ${study.minWidth} pixels wide, and this one has ${innerWidth}. ${advice}`);
    }

    async function connection() {
      again.hidden = true;
      ["Connection", "Speed"].forEach((name) => say(name, null, "Checking…"));
      const ms = await roundTrip();
      const quick = ms !== null && ms <= study.maxRoundTripMs;
      const blocked =
        ms === null && (await answers())
          ? "The game needs a WebSocket, and none gets through. A firewall, a proxy or a VPN may be blocking it. Try another network."
          : "The server does not answer. It may be restarting, so please check again in a minute.";
      const slow = `A message takes ${Math.round(ms)} ms to the server and back, and the game needs ${study.maxRoundTripMs} ms or less. Stop any downloads, or try another network.`;
      say("Connection", ms !== null, ms === null ? blocked : "The game can reach the server.");
      say("Speed", quick, quick ? "Your connection is quick enough." : ms === null ? "It could not be measured." : slow);
      again.hidden = quick;
    }

    const onKey = (event) => {
      if (!event.code.startsWith("Arrow")) return;
      event.preventDefault();
      say("Keyboard", true, "Your keyboard works.");
    };
    addEventListener("keydown", onKey, { signal: leaving.signal });
    addEventListener("resize", screen, { signal: leaving.signal });
    const intro = el("p", "First, a check that the game will work for you. Nothing about you is saved yet.");
    card(null, el("h1", study.title), intro, el("ul.checks", { role: "status" }, Object.values(rows)), el("div.actions", giveUp, again, next));
    say("Keyboard", null, "Press any arrow key. The game needs a real keyboard, so a phone will not do.");
    screen();
    connection();
  });
}
