// The top of the left column, which says what the page is about and shows only that subject's parts.
import { fragmentOfSubject, LONGEST_LINK } from "../address.js";
import { config } from "../config.js";
import { $ } from "../dom.js";
import { same } from "../scenario.js";
import { openSubject, setScenario, setSource, state, subscribe } from "../state.js";
import { hasPipeline, recordingName, runOf, scriptOf } from "./kinds.js";
import { setUpRunPanel } from "./run-panel.js";
import { showScript } from "./script-panel.js";

function sentence() {
  const { scenario, source } = state;
  if (source?.kind === "script") return scriptOf(state) ? "" : "The edited cards no longer show this script.";
  if (runOf(state)) return "";
  const example = !source && config.examples.find((each) => same(each.scenario, scenario));
  if (example) return example.see;
  return fragmentOfSubject(state.view).length > LONGEST_LINK
    ? "Your own pipeline. Its labels are too many for a link, so share its file from Export."
    : "Your own pipeline. The address holds it, so you can share the link.";
}

/** The cards of a script stay, and so does what they lack of it. */
function close() {
  const { scenario, source } = state;
  /** @type {Source} */
  const left = source?.doubt ? { kind: "doubt", doubt: source.doubt } : null;
  if (source?.kind === "script") setSource(left);
  else openSubject(scenario, left);
}

function show() {
  const [{ source }, run] = [state, runOf(state)];
  const script = source?.kind === "script" ? source : null;
  const name = script?.answer.file ?? (run && (run.name ?? recordingName(run.log) ?? "Your log"));
  $(".workbench").dataset.subject = script?.kind ?? run?.kind ?? "pipeline";
  $(".workbench").classList.toggle("without-cards", !hasPipeline(state));
  $(".workbench").classList.toggle("left-script", !!script && !scriptOf(state));
  $("#subject").hidden = !name;
  $("#subject h2").textContent = name;
  $("#subject-edit").hidden = source?.kind === "recording";
  $("#subject-close").ariaLabel = `Close the ${source?.kind}`;
  $("#see").textContent = sentence();
  $("#code-again").onclick = () => script?.answer.scenario && setScenario(script.answer.scenario);
  showScript(script);
}

export function setUpHeading() {
  setUpRunPanel();
  $("#subject-close").onclick = close;
  subscribe((change) => change === "view" || show());
}
