// @ts-nocheck
// Builds elements. Text only ever becomes text nodes, so nothing that anybody types can become markup.

/** `el("p.note", {hidden: true}, "text", child)`. The properties may be left out. */
export function el(name, ...parts) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  if (parts[0]?.constructor === Object) {
    const { style, dataset, ...properties } = parts.shift();
    Object.assign(element.dataset, dataset);
    Object.assign(element, properties);
    Object.assign(element.style, style);
  }
  return fill(element, parts);
}

/** Replaces an element's children. Any that is null or false is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export function show(...children) {
  fill(document.getElementById("page"), children);
}

/** A study's own text: paragraphs between blank lines, `# headings` and `- points`. */
export function prose(text) {
  const blocks = [];
  let open = null;
  for (const line of text.split("\n").map((each) => each.trim())) {
    if (!line || line.startsWith("# ")) {
      if (line) blocks.push(el("h2", line.slice(2)));
      open = null;
    } else if (line.startsWith("- ")) {
      if (open?.tagName !== "LI") blocks.push(el("ul"));
      blocks.at(-1).append((open = el("li", line.slice(2))));
    } else if (open) {
      open.append(` ${line}`);
    } else {
      blocks.push((open = el("p", line)));
    }
  }
  return blocks;
}

// Keys work by their place. Where the browser knows the layout, a letter key is shown by what is printed there.
const layout = await navigator.keyboard?.getLayoutMap().catch(() => null);
const printed = (cap) => (/^[A-Z]$/.test(cap) && layout?.get(`Key${cap}`)?.toUpperCase()) || cap;

/** Rows of `[key caps, label]`. */
export function keyRows(rows) {
  return rows.map(([caps, label]) => el("div.keys", el("span", caps.map((cap) => el("kbd", printed(cap)))), label));
}

export function meter(share) {
  return el("span.meter", el("span", { style: { width: `${100 * share}%` } }));
}

export const clockFace = (seconds) => `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;

/** Whether a key press belongs to an input method, such as Japanese. Safari tells only by the old code. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/** A button that a key presses too. `cap` is what it shows of that key. */
export function keyed(name, label, key, cap, properties = {}) {
  return el(name, { type: "button", dataset: { key }, ...properties }, cap && el("kbd", { ariaHidden: "true" }, printed(cap)), label);
}

/** For what ends things for other people too: the first press only changes the button's label to the question. */
export function asksFirst(question, act) {
  return ({ currentTarget: button }) => (button.lastChild.data === question ? act() : (button.lastChild.data = question));
}

addEventListener("keydown", (event) => {
  const typing = event.target.matches?.("textarea, input[type=text]");
  const code = event.code.replace(/^Numpad(?=\d)/, "Digit").replace("NumpadEnter", "Enter");
  const own = code === "Enter" && event.target.matches?.("button, a, input");
  if (event.repeat || typing || own || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const target = document.querySelector(`[data-key="${CSS.escape(code)}"]:not([inert] *)`);
  if (!code || !target) return;
  event.preventDefault();
  target.click();
});
