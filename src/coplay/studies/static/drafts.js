// Answers that are not yet sent. All of a participant's tabs share them, and they survive a closed browser.

const PREFIX = "coplay/draft/";

export function draftOf(token, { step }) {
  const key = `${PREFIX}${token}/${step}`;
  return {
    read: () => JSON.parse(localStorage.getItem(key)),
    write: (value) => localStorage.setItem(key, JSON.stringify(value)),
    forget: () => localStorage.removeItem(key),
    /** `changed` is told of what another tab writes, and of null when that tab has sent it. */
    follow: (changed, signal) => addEventListener("storage", (event) => event.key === key && changed(JSON.parse(event.newValue)), { signal }),
  };
}

export function forgetDrafts(token) {
  Object.keys(localStorage).forEach((key) => key.startsWith(`${PREFIX}${token}/`) && localStorage.removeItem(key));
}
