// The first screen of `coplay play --web`: choose a kitchen, a partner and a speed.

import { asksToClose } from "./cards.js";
import { el, fill, keyed } from "./dom.js";

/** `send` gets the choice, or that the person quits. Each group is a set of radio buttons, so arrows and Tab work. */
export function picker({ levels, partners, speeds, chosen, fault }, send) {
  const names = ["kitchen", "partner", "speed"];
  const abouts = names.map(() => el("p.muted"));
  const choice = () => names.map((name) => Number(new FormData(form).get(name)));
  const option = (group, at, ...content) =>
    el("label", el("input", { type: "radio", name: names[group], value: at, checked: chosen[group] === at }), el("span", content));
  const chips = (group, title, options) =>
    el("div.panel", el("h3", title), el("div.scale", options.map(({ label }, at) => option(group, at, label))), abouts[group]);

  function describe() {
    choice().forEach((chosen, at) => fill(abouts[at], [levels, partners, speeds][at][chosen].about));
  }

  function level({ label, group, stars }, at) {
    const earned = el("i", { role: "img", ariaLabel: `${stars} of 3 stars` }, "★".repeat(stars) + "☆".repeat(3 - stars));
    const preview = el("img", { loading: "lazy", src: `previews/${at}.png`, alt: "" });
    return [group !== levels[at - 1]?.group && el("h3", group), option(0, at, preview, el("div", label, earned))];
  }

  const onsubmit = (event) => {
    event.preventDefault();
    send({ type: "go", choice: choice() });
  };
  const form = el(
    "form.picker",
    { onsubmit, oninput: describe },
    el("div.heading", el("h1", "coplay"), el("p.muted", "Cook against the clock, with a partner you can talk to.")),
    el("div.scale.kitchens", levels.map(level)),
    fault ? el("p.fault", { role: "alert" }, fault) : abouts[0],
    el(
      "div.choosing",
      chips(1, "Partner", partners),
      chips(2, "Speed", speeds),
      el("div.buttons", keyed("button.main", "Play", "Enter", "Enter", { type: "submit" }), el("button", { type: "button", onclick: asksToClose(() => send({ type: "quit" })) }, "Quit")),
    ),
  );
  describe();
  return form;
}
