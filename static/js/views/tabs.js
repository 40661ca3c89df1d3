// The tabs of the lower half. Each has one pane or a choice of several, and only the open pane is asked for.
import { $, $$ } from "../dom.js";
import { prepared } from "../prepared.js";
import { setView, state, subscribe } from "../state.js";
import { runOf } from "../subject/kinds.js";

const tabs = $$("#tabs [role=tab]");
const choices = $$("#panes button");
const FIRST = choices[0].dataset.pane;
const NEED_A_PIPELINE = ["flow", "seeds", "compare", "restart", "sweep"];
/** The choice that each tab was left on. @type {Map<HTMLElement, HTMLElement>} */
const lastChosen = new Map();
/** The one that is drawn, which the server chooses unless the view does. */
let picture = "";

/** @param {string | undefined} pane */
function isOffered(pane) {
  if (prepared && !prepared.panes.includes(pane ?? "")) return false;
  const isHidden = pane === FIRST && !!state.view.hide?.split(",").includes(pane ?? "");
  if (pane === "sources" && (runOf(state) || !state.scenario?.data?.sources)) return false;
  return !isHidden && !(runOf(state) && NEED_A_PIPELINE.includes(pane ?? ""));
}

/** @param {HTMLElement} tab */
const choicesOf = (tab) => choices.filter(({ dataset }) => dataset.tab === tab.id && isOffered(dataset.pane));

/** The name of the open pane, which is "none" where a link hides the first and asks for no other. */
export function openTab() {
  const asked = choices.find(({ dataset }) => dataset.pane === state.view.tab)?.dataset.pane;
  return [asked, FIRST].find((pane) => pane && isOffered(pane)) ?? "none";
}

/** @param {string | undefined} pane @param {Look} [more] */
const open = (pane, more) => setView({ tab: pane === FIRST ? undefined : pane, ...more });

/** @param {HTMLElement} choice */
function choose({ dataset: { pane, picture: wanted } }) {
  const batches = state.view.zoom?.batches; // another picture has other axes
  open(pane, wanted ? { picture: wanted, zoom: batches && { batches } } : {});
}

/** It would be empty, and another pane of its tab would not. @param {string | undefined} pane */
function isPassedOver(pane) {
  const { scenario, view } = state;
  if (pane === "compare") return !!scenario.restart && !view.pinned && !view.six;
  return pane === "classes" && !scenario.data.labels;
}

/** A mixture has a plot of its own. It takes the place of the first pane, but not of one that the user chose. */
export const lookAtSources = () => (openTab() === FIRST ? { tab: "sources" } : {});

/** @param {HTMLElement} tab */
function openAgain(tab) {
  const offered = choicesOf(tab);
  const first = offered.find(({ dataset }) => runOf(state) || !isPassedOver(dataset.pane)) ?? offered[0];
  open((offered.find((each) => each === lastChosen.get(tab)) ?? first).dataset.pane);
}

function show() {
  const pane = openTab();
  const ofPane = choices.filter(({ dataset }) => dataset.pane === pane);
  const current = ofPane.find(({ dataset }) => dataset.picture === picture) ?? ofPane[0];
  const openOne = tabs.find(({ id }) => id === current?.dataset.tab);
  const offered = openOne ? choicesOf(openOne) : [];
  if (openOne) lastChosen.set(openOne, current);
  $(".views").dataset.tab = pane;
  for (const tab of tabs) {
    Object.assign(tab, { hidden: !choicesOf(tab).length, tabIndex: tab === (openOne ?? tabs[0]) ? 0 : -1 });
    tab.setAttribute("aria-selected", String(tab === openOne));
  }
  for (const choice of choices) {
    choice.hidden = offered.length < 2 || !offered.includes(choice) || (!!prepared && !!choice.dataset.picture);
    choice.setAttribute("aria-pressed", String(choice === current));
    $(`#panel-${choice.dataset.pane}`).hidden = choice.dataset.pane !== pane;
  }
  for (const invitation of $$(".invite-play")) invitation.hidden = pane !== FIRST || !isOffered("flow");
}

/** @param {string} drawn */
export function showPicture(drawn) {
  if (drawn === picture) return;
  picture = drawn;
  show();
}

export function setUpTabs() {
  for (const choice of choices) choice.onclick = () => choose(choice);
  for (const tab of tabs) {
    tab.onclick = () => openAgain(tab);
    tab.onkeydown = (event) => {
      const [step, offered] = [{ ArrowLeft: -1, ArrowRight: 1 }[event.key], tabs.filter(({ hidden }) => !hidden)];
      if (step) offered.at((offered.indexOf(tab) + step) % offered.length)?.focus();
    };
  }
  subscribe((change) => {
    if (change === "opened") lastChosen.clear();
    if (change !== "live") show();
  });
}
