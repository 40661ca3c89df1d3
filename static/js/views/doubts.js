// The answers for what is in view, and what the strip of findings says of all that was not checked.
import { button, el, icon } from "../dom.js";
import { setSource } from "../state.js";
import { showLine } from "../subject/script-panel.js";
import { spotName } from "./verdict.js";

export const NEEDS_DATA = "It depends on your data.";

/** @param {string} doubt */
const lacking = (doubt) => `This came from code, and does not show all of it: ${doubt}`;

/**
 * @typedef {{reason: string, questions: string[], spot?: import("./verdict.js").Spot}} Doubt
 * @typedef {{questions: Answered[], findings: ShownFinding[], unchecked: Doubt[], code?: Imported}} Answers
 */

/** Those of the code, while its scenario is in view.
 * @param {ViewAnswer} answer @param {Imported | null} code @param {string | undefined} doubt @returns {Answers} */
export function answersOf({ questions, findings, unchecked }, code, doubt) {
  if (code) {
    const doubts = code.unchecked.map((each) => ({ ...each, spot: each }));
    return { questions: code.questions, findings: findingsOfCode(code, findings), unchecked: doubts, code };
  }
  if (doubt) {
    // The scenario lacks what was not followed, so its own answers would mislead.
    const message = lacking(doubt);
    return {
      questions: questions.map((each) => ({ ...each, answer: "not-checked", message })),
      findings: [],
      unchecked: [],
    };
  }
  // What needs the data has buttons here, in place of the words on how to settle it.
  const needs = (/** @type {string} */ name) =>
    questions.find(({ question, answer }) => question === name && answer === "needs-data");
  const doubts = unchecked.map(({ file, line, message, questions }) => ({
    reason: needs(questions[0])?.message ?? (file ? `${file}:${line}: ${message}` : message),
    questions,
  }));
  return { questions, findings, unchecked: doubts };
}

/** Code tells more than its scenario: what is trained on, and what is only assumed.
 * @param {Imported} code @param {ShownFinding[]} ofScenario @returns {ShownFinding[]} */
function findingsOfCode(code, ofScenario) {
  return code.findings.map((finding) => {
    const {
      operator = null,
      of_split = false,
      advises = false,
    } = ofScenario.find((each) => each.code === finding.code) ?? {};
    const message = finding.severity === "problem" ? `${spotName(finding)}: ${finding.message}` : finding.message;
    return {
      ...finding,
      message,
      operator,
      of_split,
      advice: null,
      replays: false,
      advises: advises && finding.code === "weak-shuffle",
    };
  });
}

/** @param {string} words @param {HTMLElement} [action] */
function unknown(words, action, title = "Unknown.") {
  return el(
    "li",
    { className: "caution unknown" },
    icon("unknown"),
    el("p", {}, el("strong", {}, title), ` ${words}`),
    action && el("span", { className: "action" }, action),
  );
}

/** The first reason for the questions that have this answer. @param {Answers} answers @param {Answered["answer"]} given */
export function firstDoubt({ questions, unchecked }, given) {
  const open = questions.filter(({ answer }) => answer === given);
  const [first, ...others] = unchecked.filter((each) => open.some(({ question }) => each.questions.includes(question)));
  const { reason = open[0].message, spot = undefined } = first ?? {};
  const words = `${spot ? `${spotName(spot)}: ` : ""}${reason}${others.length ? ` And ${others.length} more.` : ""}`;
  const action = spot && button("Show the line", () => showLine(spot));
  return unknown(words, action, given === "needs-data" ? NEEDS_DATA : undefined);
}

/** In place of a verdict, where the server gave none. @param {string} why */
export const noVerdict = (why) => unknown(why, undefined, "Not checked.");

/** For a link, or an edit, of a scenario that came from such code. @param {string} doubt */
export function fromCodeNotFollowed(doubt) {
  return unknown(
    lacking(doubt),
    button("Judge it as it is here", () => setSource(null)),
  );
}
