// The findings above the plots.
import { $, $$, button, el, icon } from "../dom.js";
import { same } from "../scenario.js";
import { state, subject, subscribe } from "../state.js";
import { doubtOf, runOf, scriptOf } from "../subject/kinds.js";
import { answersOf, firstDoubt, fromCodeNotFollowed, NEEDS_DATA, noVerdict } from "./doubts.js";
import { dropFixes, lookForFixes, offerDiffs } from "./fixes.js";
import { clearHighlight, highlightRows, markedRows } from "./highlight.js";
import { idsOf } from "./ids.js";
import { showQuestions, withdrawAnswers } from "./questions.js";
import { askHowStored } from "./stored.js";
import { isPartial } from "./verdict.js";

let live = false;
/** What the findings on the page are about. @type {Subject | null} */
let examined = null;
/** @type {ShownFinding | null} */
let pointedAt = null;

/** @param {boolean} open */
function unfold(open) {
  $("#findings").classList.toggle("open", open);
  const more = $("#more-findings");
  more.setAttribute("aria-expanded", String(open));
  more.textContent = open ? "Less" : (more.dataset.label ?? "");
  if (!open) for (const item of $$("#findings .explained")) explain(item, false);
}

/** The plots need the height, so the strip holds the gravest finding and what notes fit. A button counts the rest. */
function fitStrip() {
  const [first, ...rest] = $$("#findings li");
  if (!first) return;
  const room = first.matches(".clear") ? 2 : Number(!state.view.present);
  const inStrip = [...rest.filter((each) => each.matches(".note")).slice(0, room), ...$$("#findings li.stored")];
  const further = rest.filter((each) => !inStrip.includes(each));
  for (const each of rest) each.classList.toggle("further", further.includes(each));
  const nouns = new Set(further.map((each) => (each.matches(".problem") ? "problem" : "note")));
  const more = $("#more-findings");
  more.hidden = !further.length;
  more.dataset.short = `${further.length} more`;
  more.dataset.label = `${further.length} more ${nouns.size === 1 ? [...nouns][0] : "finding"}${further[1] ? "s" : ""}`;
  unfold(!more.hidden && $("#findings").classList.contains("open"));
}

/** @param {HTMLElement} item @param {boolean} open */
function explain(item, open) {
  item.classList.toggle("explained", open);
  $(".ask", item).setAttribute("aria-expanded", String(open));
}

export function setUpFindings() {
  $("#more-findings").onclick = () => unfold(!$("#findings").classList.contains("open"));
  let wasPresenting = false;
  subscribe((change) => {
    if (wasPresenting !== !!state.view.present) fitStrip();
    wasPresenting = !!state.view.present;
    if (change !== "view") {
      live = change === "live";
      holdHeight(live && !$$("#editor [type=text]:focus, #editor :focus-visible").length);
    }
    if (!same(subject(), examined)) forget();
  });
}

/** Notes come and go in a drag, and the plots must not jump with them. What has no room lies over the plots meanwhile. @param {boolean} hold */
function holdHeight(hold) {
  const strip = $("#findings");
  if (hold) strip.style.height ||= `${strip.getBoundingClientRect().height}px`;
  else if (strip.style.height) keepingControlsPut(() => strip.style.removeProperty("height"));
}

/** On a phone the cards lie below the findings, and would slip from under the finger. @param {() => void} change */
function keepingControlsPut(change) {
  const top = () => $("#editor").getBoundingClientRect().top;
  const before = scrollY > 0 ? top() : null;
  change();
  if (before !== null) scrollBy(0, top() - before);
}

function forget() {
  dropFixes();
  examined = null;
}

/** @param {ViewAnswer} answer @param {Subject} about */
export function showFindings(answer, about) {
  if (same(about, examined)) return;
  const [script, doubt] = [scriptOf(about), doubtOf(about)];
  const code = script?.answer ?? null;
  const answers = answersOf(answer, code, doubt);
  // Code's notes stand beside its listing and behind the chips, and would bury a problem or a doubt here.
  const isBrief = !!code && code.verdict !== "sound";
  const findings = answers.findings.filter(({ severity, advises }) => !isBrief || severity === "problem" || advises);
  forget();
  point(null);
  document.body.classList.toggle("partial", isPartial(about));
  const problems = findings.filter(({ severity }) => severity === "problem").length;
  const items = findings.map((finding) => item(finding, about));
  if (script) offerDiffs(script, items);
  if (doubt && !code) items.unshift(fromCodeNotFollowed(doubt));
  else if (!problems) headWithoutProblems(items, answers);
  const more = $("#more-findings");
  keepingControlsPut(() => {
    ($$(".fix", items[0])[0] ?? $("p", items[0])).after(more);
    $("#findings ul").replaceChildren(...items);
    showQuestions(answers);
    fitStrip();
  });
  if (!same(about, subject())) return; // a newer answer is on its way
  examined = about;
  if ($$("#findings .fix").length && !runOf(about) && !code && !doubt) lookForFixes(about.scenario, live);
}

/** The last verdict was about something else. @param {string} why */
export function withdrawVerdict(why) {
  forget();
  point(null);
  $("#findings").append(Object.assign($("#more-findings"), { hidden: true }));
  $("#findings ul").replaceChildren(noVerdict(why));
  withdrawAnswers(why);
}

/** Puts the verdict first. @param {HTMLElement[]} items @param {import("./doubts.js").Answers} answers */
function headWithoutProblems(items, answers) {
  const having = (/** @type {string} */ given) => answers.questions.filter(({ answer }) => answer === given);
  const needsData = having("needs-data");
  if (having("not-checked").length) items.unshift(firstDoubt(answers, "not-checked"));
  else if (answers.findings[0]?.advises && (needsData[0]?.question ?? "mixed") === "mixed") {
    items[0].classList.add("caution");
    $("p", items[0]).prepend(
      el("strong", {}, needsData.length ? NEEDS_DATA : "Nothing is wrong, but it could be better."),
      " ",
    );
  } else if (needsData.length) items.unshift(firstDoubt(answers, "needs-data"));
  else
    items.unshift(el("li", { className: "clear" }, icon("check"), el("p", {}, el("strong", {}, "No problems found."))));
  if (needsData.length && !having("not-checked").length) items.splice(1, 0, askHowStored("li"));
}

/** @param {ShownFinding} finding @param {Subject} about */
function item(finding, about) {
  const { code, severity, message, why, advises, advice } = finding;
  /** @type {HTMLElement} */
  const element = el(
    "li",
    { className: severity, "data-code": code },
    icon(severity),
    el("p", {}, el("span", { className: "unseen" }, `${severity}: `), message, advice && el("em", {}, ` ${advice}`)),
    button("Why?", askWhy, { className: "quiet ask", "aria-expanded": "false" }),
    ...(severity === "problem" || advises ? [el("span", { className: "fix" })] : []),
    el("div", { className: "why" }, el("p", {}, why)),
  );
  function askWhy() {
    const ofScript = scriptOf(about)?.answer.findings.find((each) => each.code === code);
    const hasIds = ofScript?.rows !== null && !$$(".ids", element).length;
    if (hasIds) $(".why", element).append(idsOf(code, about, ofScript?.rows?.caveat));
    explain(element, !element.classList.contains("explained"));
  }
  // Not on entering: a finding that appears under a resting pointer was not pointed at.
  for (const type of ["pointermove", "pointerdown", "focusin"]) element.addEventListener(type, () => point(finding));
  element.addEventListener("pointerleave", (event) => event.pointerType === "touch" || point(null));
  element.addEventListener("focusout", () => point(null));
  return element;
}

/** Mark a finding's operator and its rows. @param {ShownFinding | null} finding */
function point(finding) {
  if (finding === pointedAt) return;
  pointedAt = finding;
  clearHighlight();
  for (const card of $$(".suspect")) card.classList.remove("suspect");
  if (!finding) return;
  const operator = finding.of_split ? $$("#split .card")[0] : $$("#pipeline > li")[finding.operator ?? -1];
  const card = operator ?? $$("#loader .card")[0];
  if (!runOf(state)) card?.classList.add("suspect");
  const rows = markedRows(finding.code);
  highlightRows((epoch) => (epoch === null ? Object.values(rows).flat() : (rows[epoch] ?? [])));
}
