// From the state to the server, and from its answer to the views.
import { newestOnly, post, Refusal, trouble } from "./api.js";
import { opening } from "./config.js";
import { $ } from "./dom.js";
import { showErrors } from "./editor/errors.js";
import { hideNotice, showNotice } from "./shell/notice.js";
import { canUndo, loadScenario, state, subject, subscribe, undo } from "./state.js";
import { showViews } from "./views/index.js";
import { figureSize, showPlaceholders } from "./views/plot.js";

const RETRY_MS = 3000;
const SLOW_MS = 900; // an answer that takes longer dims the plots
let retry = 0;
let changes = 0;
/** The last good request and its answer. @type {{asked: string, answer: Answer} | undefined} */
let shown;

function request() {
  const { colour, picture, tab, epoch, zoom } = state.view;
  return JSON.stringify({
    colour,
    picture,
    tab,
    epoch,
    zoom,
    ...subject(),
    size: figureSize($("#batches")),
  });
}

const update = newestOnly(async () => {
  clearTimeout(retry);
  const [asked, about] = [request(), subject()];
  const seen = changes;
  let outcome = "ready";
  const slow = setTimeout(() => document.body.classList.add("waiting"), SLOW_MS);
  try {
    if (shown?.asked !== asked) shown = { asked, answer: await post("ui/view", new Blob([asked])) };
    showErrors([]);
    hideNotice("server", "refused");
    await showViews(shown.answer, about).catch(notDrawn);
  } catch (error) {
    outcome = "refused";
    if (error instanceof Refusal) refused(error);
    else unreachable(error);
  }
  clearTimeout(slow);
  document.body.classList.remove("waiting");
  if (changes === seen) document.body.dataset.state = outcome;
  dispatchEvent(new CustomEvent("refreshed", { detail: outcome }));
});

export function refresh() {
  changes++;
  if (document.body.dataset.state !== "refused") document.body.dataset.state = "busy";
  update();
}

/** Plotly's script may not have arrived. @param {unknown} error */
function notDrawn(error) {
  reportError(error);
  showNotice("refused", "The plots could not be drawn.", { label: "Reload", run: () => location.reload() });
}

/** @param {Refusal} refusal */
function refused(refusal) {
  hideNotice("server", "refused");
  showPlaceholders("The plots appear once the pipeline can run.");
  const homeless = showErrors(refusal.causes);
  if (!homeless.length) return;
  const startOver = () => loadScenario(opening.scenario);
  const action = canUndo() ? { label: "Undo", run: undo } : { label: "Start over", run: startOver };
  showNotice("refused", homeless.map((cause) => cause.msg).join(" "), action);
}

/** @param {unknown} error */
function unreachable(error) {
  console.warn(error);
  showPlaceholders("Waiting for the server…");
  const text = `${trouble(error)} Your pipeline is kept in the address, and the page keeps trying.`;
  showNotice("server", text, { label: "Try now", run: refresh });
  retry = setTimeout(refresh, RETRY_MS);
}

export function followState() {
  subscribe(refresh);
  const observer = new ResizeObserver(() => document.body.dataset.state && refresh());
  for (const selector of ["#batches .stage", "#displacement .stage", "#tabs"]) observer.observe($(selector));
}
