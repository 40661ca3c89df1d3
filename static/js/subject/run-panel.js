// A log or a recording in the left column: what was read, its streams, and what it is held against.
import { $, el, grouped, openDialog } from "../dom.js";
import { setSource, state, subscribe } from "../state.js";
import { pickLabels } from "../uploads/labels.js";
import { table } from "../views/table.js";
import { runOf } from "./kinds.js";
import { withLabels } from "./labels.js";
import { logOf } from "./request.js";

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
  else
    setSource(
      { ...run, beside: true, labelled: undefined },
      run.labelled ? withLabels(scenario, run.labelled) : scenario,
    );
}

export function setUpRunPanel() {
  subscribe((change) => {
    const run = runOf(state);
    $("#run-panel").hidden = !run;
    if (change === "opened" || change === "address") showRun(null);
    if (run) offer(run);
  });
}

/** @param {LogVerdict | null} log */
export function showRun(log) {
  $("#log-words").textContent = log?.words ?? "";
  $("#run-panel").dataset.agrees = String(log?.agrees);
  $("#run-streams").replaceChildren(log ? table(log.streams[0], log.streams.slice(1)) : "");
  $("#run-notes").replaceChildren(...(log?.notes ?? []).map((note) => el("li", {}, note)));
}
