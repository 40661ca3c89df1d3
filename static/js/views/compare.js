// Pin and compare, and the six orders side by side.
import { post, reason } from "../api.js";
import { $, $$, button, el } from "../dom.js";
import { canShow, offUnless } from "../prepared.js";
import { same, withLabelsOf } from "../scenario.js";
import { setScenario, setView, state, subscribe } from "../state.js";
import { doubtOf } from "../subject/kinds.js";
import { clearPlot, drawPlot, figureSize } from "./plot.js";
import { shareKey } from "./shared-key.js";
import { table } from "./table.js";
import { openTab } from "./tabs.js";

const INTRODUCTION =
  "Pin this pipeline, then change anything, and see both. Or lay out every order of shuffle, batch and repeat.";
const NOT_ALL_OF_IT = "These cards do not show all of their script, so a comparison of them would mislead.";
const KEEPS_UP_MS = 200; // as long as results take to dim

/** @type {{asked: Json, answer: Comparison} | undefined} */
let shown;
const resizing = new ResizeObserver(() => shown && !same(shown.asked.size, sizeWanted()) && setView({}));

export function setUpCompare() {
  subscribe(dimIfOutdated);
  $("#pin").onclick = () => setView({ pinned: state.scenario, six: undefined });
  $("#unpin").onclick = () => setView({ pinned: undefined });
  $("#six").onclick = () => setView({ six: state.view.six ? undefined : 1 });
}

/** @param {number} count @param {number} plots In each. */
function layOut(count, plots) {
  if ($$("#sides > div").length === count) return;
  for (const frame of $$("#sides .plot")) clearPlot(frame);
  const template = /** @type {HTMLTemplateElement} */ ($("#side-plot"));
  const frame = () => {
    const copy = $(".plot", /** @type {DocumentFragment} */ (template.content.cloneNode(true)));
    for (const each of [copy, $("h2", copy)]) each.removeAttribute("id");
    copy.removeAttribute("aria-labelledby");
    return copy;
  };
  const side = () => el("div", {}, el("div", { className: "about" }), ...Array.from({ length: plots }, frame));
  $("#sides").replaceChildren(...Array.from({ length: count }, side));
  resizing.disconnect();
  for (const stage of $$("#sides .stage")) resizing.observe(stage);
}

/** The sides would speak of a scenario that is gone. @param {string} why */
export function clearCompare(why) {
  shown = undefined;
  dimIfOutdated();
  layOut(0, 0);
  $("#differences").replaceChildren();
  $("#under-sides").hidden = true;
  $("#compare-status").textContent = why;
}

function dimIfOutdated() {
  $("#panel-compare").classList.toggle("outdated", !!shown && !same(shown.asked.scenario, state.scenario));
}

/** That of the heatmaps, or of the plot that fills the window. */
const sizeWanted = () => figureSize($$("#sides .filled")[0] ?? $("#sides .plot"));

/** @param {Subject} about */
export async function showCompare(about) {
  const [{ scenario }, { colour, picture }, doubt] = [about, state.view, doubtOf(about)];
  const { six, pinned } = doubt ? { six: undefined, pinned: undefined } : state.view;
  for (const each of $$("#pin, #six")) each.toggleAttribute("disabled", !!doubt);
  $("#six").setAttribute("aria-pressed", String(!!six));
  $("#unpin").hidden = !!six || !pinned;
  $("#pin").textContent = pinned && !six ? "Pin again" : "Pin this pipeline";
  // The sides keep their room after a failure. Giving it back would resize the plots, which asks again, without end.
  $("#sides").classList.toggle("wanted", !!(six || pinned));
  $("#sides").classList.toggle("six", !!six);
  if (openTab() !== "compare" || !(six || pinned)) return clearCompare(doubt ? NOT_ALL_OF_IT : INTRODUCTION);
  layOut(six ? 6 : 2, six ? 1 : 2);
  $("#under-sides").hidden = !six;
  dimIfOutdated();
  try {
    const asked = { scenario, pinned: six ? null : pinned, colour, picture, size: sizeWanted() };
    const start = performance.now();
    if (!shown || !same(shown.asked, asked)) shown = { asked, answer: await post("ui/compare", asked) };
    // Sides that keep up with a drag are always one move behind, and should not be dim for that.
    if (performance.now() - start < KEEPS_UP_MS) $("#panel-compare").classList.remove("outdated");
    else dimIfOutdated();
    await showAnswer(shown.answer, scenario, asked.pinned);
  } catch (error) {
    clearCompare(`These cannot be compared. ${reason(error)}`);
  }
}

/** @param {Comparison} answer @param {Scenario} scenario @param {Json | null | undefined} pinned */
function showAnswer({ about, sides, changes, differences }, scenario, pinned) {
  $("#compare-status").replaceChildren(...changes.map(change), about);
  $("#differences").replaceChildren(...(pinned ? [differenceTable(differences)] : []));
  const drawn = $$("#sides > div").map((element, index) => {
    // A pin has labels of its own, which the server does not send back.
    const labelled = !index && pinned?.data ? /** @type {Scenario} */ (pinned) : scenario;
    describe(element, sides[index], labelled, !pinned);
    return $$(".plot", element).map((frame, place) => drawPlot(frame, sides[index].plots[place], sides[index].name));
  });
  shareKey($("#sides"), $("#under-sides .key"));
  const [{ how }] = sides[0].plots;
  const reduced = [...new Set(sides.map(({ plots }) => plots[0].reduced))].join(" ");
  $("#under-sides p").replaceChildren(el("span", { className: "how-to-read" }, `${how} `), reduced);
  return Promise.all(drawn.flat());
}

/** @param {Difference} setting */
function change({ name, values: [pinned, now] }) {
  return el("mark", {}, `${name}: ${pinned} → ${now}`);
}

/** @param {Side} side @param {boolean} briefly */
function verdictOf({ problems, open_questions }, briefly) {
  const line = (/** @type {string} */ className, /** @type {string} */ text, title = "") =>
    el("p", { className, title }, text);
  const messages = problems.map(({ message }) => message);
  if (problems.length && briefly)
    return [line("bad", problems.map(({ title }) => `${title}.`).join(" "), messages.join(" "))];
  if (problems.length) return messages.map((text) => line("bad", `Problem: ${text}`));
  if (!open_questions.length) return [line("good", "No problems found.")];
  if (briefly) return [line("open", "No problems found, but not all could be checked.", open_questions.join(" "))];
  return open_questions.map((text) => line("open", `Unknown: ${text}`));
}

/** @param {HTMLElement} element @param {Side} side @param {Scenario} labelled @param {boolean} isOneOfSix */
function describe(element, side, labelled, isOneOfSix) {
  const { title, is_current, code, scenario } = side;
  const use = () => setScenario(withLabelsOf(labelled, scenario));
  const off = offUnless(canShow(withLabelsOf(labelled, scenario)));
  const tag = is_current
    ? isOneOfSix && el("strong", { className: "yours" }, "Your order")
    : button("Use this", use, { ...off, className: "small", "aria-label": `Use ${title}` });
  element.setAttribute("aria-current", String(is_current));
  $(".about", element).replaceChildren(
    el("div", { className: "row" }, el("h2", {}, title), tag),
    el("div", {}, ...verdictOf(side, isOneOfSix)),
    isOneOfSix ? "" : el("code", {}, code),
  );
}

/** @param {Difference[]} differences */
function differenceTable(differences) {
  const lines = differences.map(({ name, values: [pinned, now] }) => [
    name,
    pinned,
    now,
    pinned === now ? "same" : el("mark", {}, "differs"),
  ]);
  return table(["Measure or finding", "Pinned", "Now", "Change"], lines);
}
