// Calls to the server. One that does not get through is tried again, which the server makes harmless.

const RETRY_MS = 1000;

export class Refusal extends Error {
  constructor(status, text) {
    super(text);
    this.status = status;
  }
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Half of a character that was cut in two would be refused. */
export const toJson = (message) => JSON.stringify(message, (_, value) => value?.toWellFormed?.() ?? value);

/** Runs `attempt` until it gives a result or a Refusal, with a banner while the server is out of reach. */
export async function persist(attempt, signal) {
  const banner = document.getElementById("offline");
  for (;;) {
    try {
      const result = await attempt();
      banner.hidden = true;
      return result;
    } catch (error) {
      banner.hidden = error instanceof Refusal || !!signal?.aborted;
      banner.textContent = error.said ?? "The server does not answer. Trying again… Please keep this page open.";
      if (banner.hidden) throw error;
    }
    await pause(RETRY_MS);
  }
}

/** The JSON of a GET, or with a body, of a POST. `read` names another way to read the answer, and `signal` ends the tries. */
export function call(path, token, body, { read = "json", signal } = {}) {
  return persist(async () => {
    signal?.throwIfAborted();
    const response = await fetch(`api/${path}`, {
      method: body ? "POST" : "GET",
      headers: token ? { Authorization: `Bearer ${encodeURIComponent(token)}` } : {},
      body: body && toJson(body),
      signal: AbortSignal.timeout(30_000),
    });
    const said = response.status === 503 ? "The server cannot save just now. Trying again… Please keep this page open." : null;
    if (response.status >= 500) throw Object.assign(new Error(response.statusText), { said });
    if (!response.ok) throw new Refusal(response.status, await response.text());
    return response[read]();
  }, signal);
}

/** Whether the server can be reached without a WebSocket. If so, it is not down. */
export const answers = () => fetch(location.pathname, { method: "HEAD", signal: AbortSignal.timeout(3000) }).then(({ ok }) => ok, () => false);
