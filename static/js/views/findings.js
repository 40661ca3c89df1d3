// The findings above the plots. Their fixes are fetched afterwards.
import { post } from "../api.js";
import { $, $$, announce, button, el, icon } from "../dom.js";
import { verdictOn } from "../pasted.js";
import { same, withLabelsOf } from "../scenario.js";
import { setScenario, state, subject, subscribe } from "../state.js";
import { answersOf, firstDoubt, fromCodeNotFollowed, NEEDS_DATA } from "./doubts.js";
import { clearHighlight, highlightRows, markedRows } from "./highlight.js";
import { showQuestions } from "./questions.js";
import { askHowStored } from "./stored.js";
import { isPartial, problemsOf } from "./verdict.js";
import { goTo, showLine } from "../subject/script-panel.js";

const PAUSE_MS = 700; // in a drag or in typing, before fixes are looked for
let fetching = new AbortController();
let timer = 0;
let live = false;
/** What the findings on the page are about. @type {Subject | null} */
let examined = null;
/** The code that it came from. @type {Imported | null} */
let examinedCode = null;
/** @type {string | undefined} */
let examinedDoubt;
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

/** @param {HTMLElement} item @param {boolean} open */
function explain(item, open) {
  item.classList.toggle("explained", open);
  $(".ask", item).setAttribute("aria-expanded", String(open));
}

export function setUpFindings() {
  $("#more-findings").onclick = () => unfold(!$("#findings").classList.contains("open"));
  subscribe((change) => {
    if (change !== "view") {
      live = change === "live";
      holdHeight(live);
    }
    if (!same(subject(), examined)) dropFixes();
  });
}

/** Notes come and go in a drag, and the plots must not jump with them. @param {boolean} hold */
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

/** They belong to a scenario that is gone. */
function dropFixes() {
  clearTimeout(timer);
  fetching.abort();
  examined = null;
  for (const slot of $$("#findings .fix")) slot.replaceChildren();
}

/** @param {ViewAnswer} answer @param {Subject} about */
export function showFindings(answer, about) {
  const code = verdictOn(about);
  const doubt = about.log === undefined ? state.view.doubt : undefined;
  if (same(about, examined) && code === examinedCode && doubt === examinedDoubt) return;
  const answers = answersOf(answer, code, doubt);
  // Code's notes stand beside its listing and behind the chips, and would bury a problem or a doubt here.
  const isBrief = !!code && code.verdict !== "sound";
  const findings = answers.findings.filter(({ severity, advises }) => !isBrief || severity === "problem" || advises);
  dropFixes();
  point(null);
  document.body.classList.toggle("partial", isPartial(code, doubt));
  const problems = findings.filter(({ severity }) => severity === "problem").length;
  const items = findings.map(item);
  if (code) offerDiffs(code, items);
  if (doubt && !code) items.unshift(fromCodeNotFollowed(doubt));
  else if (!problems) headWithoutProblems(items, answers);
  const more = $("#more-findings");
  more.hidden = problems < 2;
  more.dataset.label = `${problems - 1} more problem${problems > 2 ? "s" : ""}`;
  more.dataset.short = `${problems - 1} more`;
  keepingControlsPut(() => {
    ($$(".fix", items[0])[0] ?? $("p", items[0])).after(more);
    $("#findings ul").replaceChildren(...items);
    showQuestions(answers);
    unfold(problems > 1 && $("#findings").classList.contains("open"));
  });
  if (!same(about, subject())) return; // a newer answer is on its way
  [examined, examinedCode, examinedDoubt] = [about, code, doubt];
  if ($$("#findings .fix").length && about.log === undefined && !code && !doubt)
    timer = setTimeout(fetchFixes, live ? PAUSE_MS : 0, about.scenario);
}

/** A fix changes the plots, and shows the same change to the code. @param {Imported} code @param {HTMLElement[]} items */
function offerDiffs(code, items) {
  for (const [index, finding] of problemsOf(code).entries()) {
    const { fix } = finding;
    const offer = fix ? fixButton("Fix", fix.label, fix.scenario) : button("Show the line", () => showLine(finding));
    if (fix) offer.addEventListener("click", () => goTo(finding));
    $(".fix", items[index]).replaceChildren(offer);
  }
}

/** Puts the verdict first. @param {HTMLElement[]} items @param {import("./doubts.js").Answers} answers */
function headWithoutProblems(items, answers) {
  const having = (/** @type {string} */ given) => answers.questions.filter(({ answer }) => answer === given);
  const needsData = having("needs-data");
  if (having("not-checked").length) items.unshift(firstDoubt(answers, "not-checked"));
  else if (answers.findings[0]?.advises && (needsData[0]?.question ?? "mixed") === "mixed") {
    items[0].classList.add("caution");
    $("p", items[0]).prepend(
      el("strong", {}, needsData.length ? NEEDS_DATA : "No problems found, but take care."),
      " ",
    );
  } else if (needsData.length) items.unshift(firstDoubt(answers, "needs-data"));
  else
    items.unshift(el("li", { className: "clear" }, icon("check"), el("p", {}, el("strong", {}, "No problems found."))));
  if (needsData.length && !having("not-checked").length) items.splice(1, 0, askHowStored("li"));
}

/** @param {ShownFinding} finding */
function item(finding) {
  const { code, severity, message, why, advises, advice } = finding;
  /** @type {HTMLElement} */
  const element = el(
    "li",
    { className: severity, "data-code": code },
    icon(severity),
    el("p", {}, el("span", { className: "unseen" }, `${severity}: `), message, advice && el("em", {}, ` ${advice}`)),
    button("Why?", () => explain(element, !element.classList.contains("explained")), {
      className: "quiet ask",
      "aria-expanded": "false",
    }),
    ...(severity === "problem" || advises ? [el("span", { className: "fix" })] : []),
    el("p", { className: "why" }, why),
  );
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
  if (state.view.log === undefined) card?.classList.add("suspect");
  const rows = markedRows(finding.code);
  highlightRows((epoch) => (epoch === null ? Object.values(rows).flat() : (rows[epoch] ?? [])));
}

/** @param {Scenario} scenario */
async function fetchFixes(scenario) {
  fetching = new AbortController();
  const { signal } = fetching;
  const slots = $$("#findings .fix");
  for (const slot of slots) slot.textContent = "Looking for a fix…";
  const fixes = await post("ui/fixes", { scenario }, { signal }).catch(() => null);
  if (signal.aborted) return;
  for (const slot of slots) {
    const found = fixes?.by_code[slot.parentElement?.dataset.code ?? ""];
    const { label = "", scenario: fixed = null, uncovers = [] } = found ?? {};
    const caveat = uncovers.length ? ` It uncovers ${uncovers.join(", ")}.` : "";
    if (!fixes) slot.replaceChildren(button("Look for a fix", () => fetchFixes(scenario)));
    else if (fixed) slot.replaceChildren(fixButton("Fix", label, fixed), caveat);
    else {
      slot.textContent = "No fix found";
      $(".why", slot.parentElement ?? slot).append(` ${label}`);
    }
  }
  if (!fixes?.for_all?.scenario) return;
  const count = $$("#findings .problem").length;
  const forAll = fixButton(count === 2 ? "Fix both" : `Fix all ${count}`, fixes.for_all.label, fixes.for_all.scenario);
  forAll.classList.add("for-all");
  slots[0].prepend(forAll);
}

/** @param {string} what @param {string} label @param {Scenario} scenario */
function fixButton(what, label, scenario) {
  return button(`${what}: ${label}`, () => apply(label, scenario), { className: "primary" });
}

/** @param {string} label @param {Scenario} scenario */
function apply(label, scenario) {
  setScenario(withLabelsOf(state.scenario, scenario));
  announce(`Done: ${label}. Undo takes it back.`);
  $("#findings").focus({ preventScroll: true });
}
