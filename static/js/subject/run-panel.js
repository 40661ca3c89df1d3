// A log or a recording in the left column: what was read, its streams, and what it is held against.
import { $, el, grouped, openDialog } from "../dom.js";
import { openSubject, setSource, state, subject, subscribe } from "../state.js";
import { pickLabels } from "../uploads/labels.js";
import { table } from "../views/table.js";
import { recordingName, runOf } from "./kinds.js";
import { withLabels } from "./labels.js";
import { logOf } from "./request.js";

/** What the server offers in the place of the recording that is shown. @type {RecordedPipeline | null} */
let offered = null;
/** The recording that the page's pipeline came from. @type {{from: Subject, scenario: Json, words: string} | null} */
let left = null;

/** @param {string} text Of the log. */
async function showLines(text) {
  const { lines, more_lines } = await logOf(text);
  const rows = lines.map(({ number, role, text }) =>
    el("tr", { "data-role": role }, el("td", {}, grouped(number)), el("td", {}, role), el("td", {}, text)),
  );
  $("#log-lines tbody").replaceChildren(...rows);
  $("#log-more-lines").textContent = more_lines ? `${grouped(more_lines)} more lines are not listed.` : "";
  openDialog("lines");
}

/** @param {RunSource} run */
function offer(run) {
  const isKnown = run.stored === "mixed" || !!run.labelled;
  const known = run.labelled ? `${grouped(run.labelled.size)} labels are loaded.` : "Its rows are said to be mixed.";
  const forget = () => setSource({ ...run, stored: undefined, labelled: undefined });
  Object.assign($("#run-stored"), { hidden: !isKnown, textContent: known });
  Object.assign($("#run-labels"), {
    textContent: isKnown ? "Forget that" : "Load labels",
    onclick: isKnown ? forget : pickLabels,
  });
  Object.assign($("#show-lines"), { hidden: run.kind !== "log", onclick: () => showLines(run.log) });
  $("#compare-log").textContent = run.beside ? "Show it alone" : "Compare with a pipeline";
  $("#compare-log").onclick = () => turn(run);
}

/** Its labels go along: beside a pipeline they are on that one's card. @param {RunSource} run */
function turn(run) {
  const { scenario } = state;
  const { size, labels } = scenario.data;
  if (run.beside)
    setSource({ ...run, beside: false, labelled: run.stored === "labels" && labels ? { size, labels } : undefined });
  else if (offered) setSource({ ...run, beside: true, labelled: undefined }, scenarioOf(offered));
  else
    setSource(
      { ...run, beside: true, labelled: undefined },
      run.labelled ? withLabels(scenario, run.labelled) : scenario,
    );
}

/** @param {RecordedPipeline} pipeline @returns {Scenario} */
const scenarioOf = ({ scenario }) => /** @type {Scenario} */ ({ data: scenario.data, pipeline: [], ...scenario });

function editAsPipeline() {
  if (!offered) return;
  const [from, scenario, { words }] = [subject(), scenarioOf(offered), offered];
  openSubject(scenario);
  left = { from, scenario, words };
  showWayBack();
}

function showWayBack() {
  $("#from-run").hidden = !left;
  const name = left && recordingName(runOf(left.from)?.log);
  const words = left?.scenario === state.scenario ? left.words : "It has been edited since.";
  $("#from-run p").textContent = left ? `From ${name}. ${words}` : "";
}

export function setUpRunPanel() {
  $("#edit-run").onclick = editAsPipeline;
  $("#from-run button").onclick = () => left && openSubject(left.from.scenario, left.from.source);
  subscribe((change) => {
    if (change === "opened" || change === "address") left = null;
    showWayBack();
    const run = runOf(state);
    $("#run-panel").hidden = !run;
    if (change === "opened" || change === "address") showRun(null);
    if (run) offer(run);
  });
}

/** @param {LogVerdict | null} log */
export function showRun(log) {
  offered = log?.pipeline ?? null;
  $("#edit-run").hidden = !offered;
  Object.assign($("#run-pipeline"), { hidden: !offered, textContent: offered?.words ?? "" });
  $("#log-words").textContent = log?.words ?? "";
  $("#run-panel").dataset.agrees = String(log?.agrees);
  $("#run-streams").replaceChildren(log ? table(log.streams[0], log.streams.slice(1)) : "");
  $("#run-notes").replaceChildren(...(log?.notes ?? []).map((note) => el("li", {}, note)));
}
