// The questions, as a line of chips. A chip opens its sentence and its evidence, over the plots so that nothing moves.
import { config } from "../config.js";
import { $, $$, el, icon, iconButton } from "../dom.js";
import { showLine } from "../subject/script-panel.js";
import { askHowStored } from "./stored.js";
import { howToRecord, spotButton } from "./verdict.js";

/** @typedef {import("./doubts.js").Answers} Answers */

/** Each answer has a shape and a word of its own. @type {Record<Answered["answer"], [string, string]>} */
const MARKS = {
  no: ["problem", "no"],
  "not-checked": ["blank", "not checked"],
  "needs-data": ["unknown", "needs data"],
  noted: ["note", "yes, noted"],
  yes: ["check", "yes"],
};
/** @type {Answers | null} */
let shown = null;
/** @type {string | null} */
let opened = null;

export function setUpQuestions() {
  addEventListener("click", (event) => {
    const isInside = event.composedPath().some((node) => node === $("#evidence") || node === $("#questions"));
    if (opened && !isInside) open(null);
  });
  addEventListener("keydown", (event) => opened && event.key === "Escape" && close());
}

/** @param {Answers} answers */
export function showQuestions(answers) {
  shown = answers;
  const [list, names] = [$("#questions"), answers.questions.map(({ question }) => question)];
  // The chips stay the same elements, and so keep the focus.
  if (list.dataset.names !== names.join()) {
    list.dataset.names = names.join();
    list.style.setProperty("--count", String(names.length));
    list.replaceChildren(...names.map(chip));
  }
  for (const [index, element] of $$("button", list).entries()) {
    const { question, answer } = answers.questions[index];
    const isUndone = question === "fresh" && answer === "yes" && answers.findings.some(({ replays }) => replays);
    const [shape, word] = isUndone ? ["note", "until restart"] : MARKS[answer];
    if (element.lastChild?.textContent === word) continue;
    element.dataset.answer = answer;
    element.setAttribute("aria-label", `${question}: ${word}`);
    element.replaceChildren(el("b", {}, icon(shape), question), el("span", {}, word));
  }
  open(names.find((name) => name === opened) ?? null);
}

/** @param {string} message Why nothing is known any more. */
export function withdrawAnswers(message) {
  const answer = /** @type {const} */ ("not-checked");
  const questions = shown?.questions.map(({ question }) => ({ question, answer, message })) ?? [];
  showQuestions({ questions, findings: [], unchecked: [] });
}

/** @param {string} question */
function chip(question) {
  const { words } = config.questions[question];
  const onclick = () => open(opened === question ? null : question);
  return el(
    "li",
    {},
    el("button", { type: "button", onclick, title: words, "aria-controls": "evidence", "data-question": question }),
  );
}

function close() {
  $$("#questions [aria-expanded=true]")[0]?.focus();
  open(null);
}

/** @param {string | null} question */
function open(question) {
  opened = question;
  for (const each of $$("#questions button"))
    each.setAttribute("aria-expanded", String(each.dataset.question === question));
  const [panel, answered] = [$("#evidence"), shown?.questions.find((each) => each.question === question)];
  const hadFocus = panel.contains(document.activeElement);
  panel.hidden = !answered;
  panel.dataset.answer = answered?.answer ?? "";
  panel.replaceChildren(...(shown && answered ? evidence(answered, shown) : []));
  const own = $$("#questions [aria-expanded=true]")[0];
  if (own) {
    const { x, width } = own.getBoundingClientRect();
    panel.style.setProperty("--chip", `${x + width / 2 - $("#answers").getBoundingClientRect().x}px`);
  }
  if (hadFocus) own?.focus();
}

/** @param {Answered} answered @param {Answers} answers */
function evidence({ question, answer, message }, { findings, unchecked, code }) {
  const { words, codes } = config.questions[question];
  const own = findings.filter((finding) => codes.includes(finding.code));
  const doubts = unchecked.filter(({ questions }) => questions.includes(question));
  const lines = [
    ...own.map((finding) => el("li", {}, finding.message)),
    ...doubts.map(({ reason, spot }) => el("li", {}, reason, spot && " ", spot && spotButton(spot, showLine))),
  ];
  const isSaid = answer === "no" || answer === "noted" ? own.length : doubts.length;
  return [
    el(
      "header",
      {},
      el("h2", {}, `${words} `, el("span", {}, `${config.answers[answer]}.`)),
      iconButton("close", "Close the evidence", close),
    ),
    el("ul", {}, ...(isSaid ? [] : [el("li", {}, message)]), ...lines),
    ...(answer === "needs-data" ? [askHowStored("div")] : []),
    ...(answer === "not-checked" && code?.record ? [howToRecord(code.record)] : []),
  ];
}
