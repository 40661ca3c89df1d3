// The one state of the page: a subject, and how it is looked at. Undo and redo move between whole subjects.
import { config, opening } from "./config.js";
import { canShow, NEEDS_THE_ENGINE } from "./prepared.js";
import { frameworkName, same, withValue } from "./scenario.js";
import { hideNotice, showNotice } from "./shell/notice.js";
import { hasPipeline } from "./subject/kinds.js";

const MAX_UNDOS = 200;

/** @typedef {Subject & {other: Scenario[]}} Step `other` has the other frameworks' pipelines, as they last stood. */

/**
 * "live" is a step of a drag, "done" a finished edit, "opened" another subject, "view" a change of view alone,
 * and "address" a state that the address already holds.
 * @typedef {"live" | "done" | "opened" | "view" | "address"} Change
 */

/** @type {Step & {view: Look}} */
export const state = { scenario: opening.scenario, source: null, other: [], view: {} };

/** @type {((change: Change) => void)[]} */
const listeners = [];
/** @type {Step[][]} */
const [past, future] = [[], []];
/** The state after the last finished edit: a whole drag is one step to undo. @type {Step | null} */
let settled = null;

/** @param {(change: Change) => void} listener */
export function subscribe(listener) {
  listeners.push(listener);
}

/** @param {Change} change */
function notify(change) {
  for (const listener of listeners) listener(change);
}

/** @returns {Subject} */
export const subject = () => ({ scenario: state.scenario, source: state.source });

function settle() {
  const now = { ...subject(), other: state.other };
  if (settled && !same(settled, now)) {
    if (past.push(settled) > MAX_UNDOS) past.shift();
    future.length = 0;
  }
  settled = now;
}

/** @param {Step} step @param {Look} view @param {Change} change */
export function setState(step, view, change) {
  Object.assign(state, step, { view });
  if (change !== "live") settle();
  notify(change);
}

/** Only a pipeline of the user's own is kept. One from a script would come back without its verdict.
 * @param {Scenario} next */
function othersAfter(next) {
  const isKept =
    state.source?.kind !== "script" && !state.source?.doubt && frameworkName(state.scenario) !== frameworkName(next);
  return [
    ...state.other.filter((each) => frameworkName(each) !== frameworkName(next)),
    ...(isKept ? [state.scenario] : []),
  ];
}

/** An edit. A real run that stands alone has nothing to edit, and so gives way.
 * @param {Scenario} scenario @param {Change} change */
export function setScenario(scenario, change = "done") {
  // For what cannot be switched off, such as a point of a plot.
  if (scenario !== state.scenario && !canShow(scenario)) return showNotice("engine", NEEDS_THE_ENGINE);
  hideNotice("engine");
  const step = { scenario, source: hasPipeline(state) ? state.source : null, other: othersAfter(scenario) };
  setState(step, { ...state.view, zoom: scenario === state.scenario ? state.view.zoom : undefined }, change);
}

/** Ends a drag or a run of key presses, if one goes on. */
export function finishEdit() {
  if (settled && settled.scenario !== state.scenario) setScenario(state.scenario);
}

/** @param {Path} path @param {unknown} value @param {Change} change */
export function setValue(path, value, change = "done") {
  setScenario(withValue(state.scenario, path, value), change);
}

/** The part of the view whose fields have a property. @param {"drawn" | "lasts" | "shared"} property @returns {Look} */
export function viewThat(property) {
  return Object.fromEntries(Object.entries(state.view).filter(([name]) => config.view_fields[name][property]));
}

/** Another subject. Nothing of the last one stays, but for how the page is set up.
 * @param {Scenario} scenario @param {Source} source @param {Look} look */
export function openSubject(scenario, source = null, look = {}) {
  setState({ scenario, source, other: othersAfter(scenario) }, { ...viewThat("lasts"), ...look }, "opened");
}

/** More is known of the same subject. @param {Source} source @param {Scenario} scenario */
export function setSource(source, scenario = state.scenario) {
  setState({ scenario, source, other: state.other }, { ...state.view, zoom: undefined }, "done");
}

/** @param {Look} changes */
export function setView(changes) {
  state.view = { ...state.view, ...changes };
  notify("view");
}

/** @param {Step[]} from @param {Step[]} to */
function travel(from, to) {
  settle(); // a number that is still being typed becomes a step of its own
  const step = from.pop();
  if (step && settled) to.push(settled);
  settled = step ?? settled;
  const change = settled?.source === state.source ? "done" : "opened";
  if (settled) setState(settled, { ...state.view, zoom: undefined }, change);
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);
export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;
