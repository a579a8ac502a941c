// Lays out a questionnaire.

import { el, prose } from "./dom.js";
import { loadSprites } from "./sprites.js";

async function portrait({ sprite, atlas }) {
  return sprite ? (await loadSprites(atlas)).picture(sprite) : null;
}

function radios(question, values, give) {
  const inputs = values.map((value) => el("input", { type: "radio", name: question.name, value, onchange: () => give(value) }));
  return [inputs, (given) => inputs.forEach((input, at) => (input.checked = values[at] === given))];
}

const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };
const ordinal = (place) => place + ENDINGS[new Intl.PluralRules("en", { type: "ordinal" }).select(place)];

// Each gives its elements, and a function that shows an answer in them.
const INPUTS = {
  scale(question, give) {
    const [inputs, mark] = radios(question, question.points, give);
    const points = inputs.map((input) => el("label", input, el("span", input.value)));
    return [[el("div.scale", points), el("div.ends", el("span", question.low), el("span", question.high))], mark];
  },

  choice(question, give) {
    const [inputs, mark] = radios(question, question.options.map(({ value }) => value), give);
    return [inputs.map((input, at) => el("label.option", input, question.options[at].name)), mark];
  },

  text(question, give) {
    const area = el("textarea", { rows: 3, maxLength: question.limit, ariaLabel: question.text, oninput: () => give(area.value) });
    return [area, (given = "") => area.value !== given && (area.value = given)];
  },

  // It begins in no order, since one that is offered would be taken.
  async ranking(question, give) {
    let order = [];
    const mark = (given = []) => {
      order = given;
      for (const button of buttons) {
        const place = order.indexOf(button.value) + 1;
        button.ariaPressed = `${place > 0}`;
        button.firstChild.textContent = place ? ordinal(place) : "";
      }
    };
    const onclick = ({ currentTarget: { value } }) => {
      mark(order.includes(value) ? order.filter((each) => each !== value) : [...order, value]);
      give(order);
    };
    const option = async (each) => el("button", { type: "button", value: each.value, onclick }, el("b"), await portrait(each), each.name);
    const buttons = await Promise.all(question.options.map(option));
    return [[el("p.muted", "Click them one after another. Click one again to take it back."), el("div.ranking", buttons)], mark];
  },
};

function isLacking(question, answer) {
  const begun = typeof answer === "number" || (answer?.trim?.() ?? answer)?.length > 0;
  if (question.type === "ranking" && begun) return answer.length < question.options.length;
  return !begun && !question.optional;
}

/** The page's `content`, its `answers()`, which throws if some are lacking, and `adopt` for another tab's draft. */
export async function questionnaire(page, draft) {
  let given;
  const fields = await Promise.all(
    page.questions.map(async (question) => {
      const give = (answer) => {
        draft.write([...given.set(question.name, answer)]);
        field.classList.remove("lacking");
      };
      const [inputs, mark] = await INPUTS[question.type](question, give);
      const field = el("fieldset", el("legend", question.text, question.optional && el("small", " (optional)")), inputs);
      return { question, field, mark };
    }),
  );
  const adopt = (answers) => {
    given = new Map(answers);
    fields.forEach(({ question, mark }) => mark(given.get(question.name)));
  };
  adopt(draft.read());
  const about = page.partner && el("div.about", await portrait(page.partner), page.partner.name);
  return {
    content: [el("div.heading", el("div", el("h1", page.title), prose(page.intro)), about), fields.map(({ field }) => field)],
    adopt,
    answers() {
      const lacking = fields.filter(({ question }) => isLacking(question, given.get(question.name))).map(({ field }) => field);
      lacking.forEach((field) => field.classList.add("lacking"));
      lacking[0]?.querySelector("input, textarea, button").focus({ preventScroll: true });
      lacking[0]?.scrollIntoView({ block: "center" });
      if (lacking.length) throw new Error("Please answer the questions that are marked.");
      return Object.fromEntries([...given].filter(([, answer]) => answer.length !== 0));
    },
  };
}
