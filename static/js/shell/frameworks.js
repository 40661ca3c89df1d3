// The framework switch. Each framework keeps its own pipeline; on a first visit, the server makes one like the current.
import { post, reason } from "../api.js";
import { whileBusy } from "../busy.js";
import { config } from "../config.js";
import { $, el } from "../dom.js";
import { frameworkName, isEditable, withLabelsOf } from "../scenario.js";
import { openSubject, setScenario, state, subscribe } from "../state.js";
import { hasPipeline, runOf } from "../subject/kinds.js";
import { hideNotice, showNotice } from "./notice.js";

const { frameworks } = config.palette;

/** @param {string} name */
async function switchTo(name) {
  const [{ scenario: from, source }, { label }] = [state, frameworks[name]];
  if (name === frameworkName(from)) return; // its usual pipeline would replace the user's, and keep no copy
  try {
    const kept = state.other.find((each) => frameworkName(each) === name && isEditable(each));
    const to = kept ?? withLabelsOf(from, (await post("ui/switch", { scenario: from, framework: name })).scenario);
    if (state.scenario !== from) return;
    (runOf(state) ? setScenario : openSubject)(to);
    const what = kept
      ? `This is the ${label} pipeline as you left it.`
      : `This is the usual ${label} pipeline for your data, not a translation, so its verdict is its own.`;
    const where = source ? "Undo goes back." : `Yours is kept under ${frameworks[frameworkName(from)].label}.`;
    showNotice("switch", `${what} ${where}`);
  } catch (error) {
    showNotice("file", `The pipeline cannot be carried over to ${label}. ${reason(error)}`);
  }
}

export function setUpFrameworks() {
  const list = /** @type {HTMLSelectElement} */ ($("#framework"));
  const show = () => Object.assign(list, { value: frameworkName(state.scenario), hidden: !hasPipeline(state) });
  list.replaceChildren(...Object.entries(frameworks).map(([value, { label }]) => el("option", { value }, label)));
  list.onchange = () => whileBusy(switchTo(list.value).then(() => void show()));
  subscribe((change) => {
    if (change !== "view") hideNotice("switch");
    show();
  });
}
