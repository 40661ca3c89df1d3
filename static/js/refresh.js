// From the state to the server, and from its answer to the views.
import { newestOnly, post, Refused, trouble } from "./api.js";
import { isPending } from "./busy.js";
import { opening } from "./config.js";
import { $, $$ } from "./dom.js";
import { hasTypingError, showErrors } from "./editor/errors.js";
import { notDrawn } from "./figure/plotly.js";
import { prepared } from "./prepared.js";
import { hideNotice, showNotice } from "./shell/notice.js";
import { canUndo, openSubject, subject, subscribe, undo, viewThat } from "./state.js";
import { requestAbout } from "./subject/request.js";
import { showRun } from "./subject/run-panel.js";
import { clearCompare } from "./views/compare.js";
import { withdrawVerdict } from "./views/findings.js";
import { showViews } from "./views/index.js";
import { figureSize, markBusy, showPlaceholders } from "./views/plot.js";
import { openTab } from "./views/tabs.js";

const RETRY_MS = 3000;
const SLOW_MS = 900; // an answer that takes longer dims the plots
const REFUSED = prepared ? "This page does not hold it." : "It cannot run as it stands.";
let retry = 0;
let changes = 0;
/** Measuring lays the page out, which a slider's request should not wait for. @type {number[] | null} */
let size = null;
/** The last good request and its answer. @type {{asked: string, answer: ViewAnswer} | undefined} */
let shown;

const update = newestOnly(async () => {
  clearTimeout(retry);
  size ??= sizeOfPlots();
  const side_size =
    openTab() === "restart" ? figureSize($$("#restored .filled")[0] ?? $("#restored .plot")) : undefined;
  const [about, view] = [subject(), { ...viewThat("drawn"), tab: openTab(), size, side_size }];
  const seen = changes;
  let outcome = "ready";
  const slow = setTimeout(() => document.body.classList.add("waiting"), SLOW_MS);
  try {
    const asked = JSON.stringify({ ...view, ...(await requestAbout(about)) });
    if (shown?.asked !== asked) shown = { asked, answer: await post("ui/view", asked) };
    showErrors([]);
    hideNotice("server", "refused");
    await showViews(shown.answer, about).catch(notDrawn);
  } catch (error) {
    outcome = "refused";
    showRun(null);
    clearCompare("The comparison returns once the pipeline can run.");
    withdrawVerdict(error instanceof Refused ? REFUSED : trouble(error));
    if (error instanceof Refused) refused(error);
    else unreachable(error);
  }
  clearTimeout(slow);
  document.body.classList.remove("waiting");
  if (changes === seen && !isPending()) {
    document.body.dataset.state = outcome;
    document.body.classList.remove("outdated");
    markBusy(false);
  }
  dispatchEvent(new CustomEvent("refreshed", { detail: outcome }));
});

/** That of the heatmaps, or of the displacement where it stands in for them. */
function sizeOfPlots() {
  const own = figureSize($("#batches"));
  return own[0] && !$$("#displacement.filled").length ? own : figureSize($("#displacement"));
}

function refresh() {
  changes++;
  markBusy(true);
  if (document.body.dataset.state !== "refused") document.body.dataset.state = "busy";
  update();
}

/** @param {Refused} refusal */
function refused(refusal) {
  hideNotice("server", "refused");
  showPlaceholders("The plots appear once the pipeline can run.");
  const homeless = showErrors(refusal.causes);
  if (!homeless.length || hasTypingError()) return;
  const startOver = () => openSubject(opening.scenario);
  const action = canUndo() ? { label: "Undo", run: undo } : { label: "Start over", run: startOver };
  showNotice("refused", homeless.map((cause) => cause.msg).join(" "), action);
}

/** @param {unknown} error */
function unreachable(error) {
  console.warn(error);
  showPlaceholders("Waiting for the server…");
  const text = `${trouble(error)} Nothing is lost, and the page keeps trying.`;
  showNotice("server", text, { label: "Try now", run: refresh });
  retry = setTimeout(refresh, RETRY_MS);
}

export function followState() {
  subscribe((change) => {
    // An edit's answer comes too soon to dim the last one for. Another subject's must never pass for this one's.
    if (shown && (change === "opened" || change === "address")) document.body.classList.add("outdated");
    if (change !== "live") size = null;
    refresh();
  });
  for (const event of ["pending", "themed"]) addEventListener(event, refresh);
  const observer = new ResizeObserver(() => {
    size = null;
    if (document.body.dataset.state) refresh();
  });
  for (const stage of $$(".stage")) observer.observe(stage);
}
