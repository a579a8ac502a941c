// The first screen of `coplay play --web`: choose a kitchen, a partner and a speed.

import { clockFace, el, fill, keyed } from "./dom.js";

/** `send` gets the choice, or that the person quits. Each group is a set of radio buttons, so arrows and Tab work. */
export function picker({ kitchens, partners, speeds, chosen, fault }, send) {
  const names = ["kitchen", "partner", "speed"];
  const abouts = names.map(() => el("p.muted"));
  const choice = () => names.map((name) => Number(new FormData(form).get(name)));
  const option = (group, at, ...content) =>
    el("label", el("input", { type: "radio", name: names[group], value: at, checked: chosen[group] === at }), el("span", content));
  const chips = (group, title, options) =>
    el("div.panel", el("h3", title), el("div.scale", options.map(({ label }, at) => option(group, at, label))), abouts[group]);

  function describe() {
    const [kitchen, partner, speed] = choice();
    const { about, chefs, seconds } = kitchens[kitchen];
    [`${about}. ${chefs} chefs, ${clockFace(seconds)}.`, partners[partner].about, speeds[speed].about].forEach((text, at) => fill(abouts[at], text));
  }

  const onsubmit = (event) => {
    event.preventDefault();
    send({ type: "go", choice: choice() });
  };
  const form = el(
    "form.picker",
    { onsubmit, oninput: describe },
    el("div.heading", el("h1", "coplay"), el("p.muted", "Cook with an agent whose thinking takes time.")),
    el("div.scale.kitchens", kitchens.map(({ label }, at) => option(0, at, el("img", { src: `previews/${at}.png`, alt: "" }), label))),
    fault ? el("p.fault", { role: "alert" }, fault) : abouts[0],
    el(
      "div.choosing",
      chips(1, "Partner", partners),
      chips(2, "Speed", speeds),
      el("div.buttons", keyed("button.main", "Play", "Enter", "Enter", { type: "submit" }), el("button", { type: "button", onclick: () => send({ type: "quit" }) }, "Quit")),
    ),
  );
  describe();
  return form;
}
