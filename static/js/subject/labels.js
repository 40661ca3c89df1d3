// What is known of the rows belongs to the subject: their labels, or the user's word on how they are stored.
import { post, Refused } from "../api.js";
import { grouped } from "../dom.js";
import { withSize } from "../editor/split.js";
import { withValue } from "../scenario.js";
import { setScenario, setSource, setValue, state, subject } from "../state.js";
import { runOf, scriptOf } from "./kinds.js";
import { requestAbout } from "./request.js";
import { changeScript, readAgain, replaceScript, standsAlone } from "./script.js";

const [MOST_CLASSES, LEAST_CLASS] = [10, 10]; // as core/data.py sorts them

/** @param {string} msg */
const refusal = (msg) => new Refused([{ loc: [], msg }]);

/** @param {ScriptSource} script @param {Json} known */
async function readKnowing(script, known) {
  if (await standsAlone(script)) return readAgain(script, known);
  throw refusal("The page lacks this script's modules and flags. Give --labels or --stored to `shufflescope check`.");
}

/** A split keeps its shares. @param {Scenario} scenario @param {Json} data @returns {Scenario} */
export function withLabels(scenario, { size, labels }) {
  // A label's place in the file is its row's index, and indices count from 0.
  return withValue(withValue(withSize(scenario, size), ["data", "start"], undefined), ["data", "labels"], labels);
}

/** Refuses labels that the subject cannot use. @param {Json} data Their `labels` and `size`. */
export async function giveLabels(data) {
  const [script, run] = [scriptOf(state), runOf(state)];
  if (script) {
    // A size that is given overrules the script's own, so that is asked for first.
    const { scenario, needs_size } = (await readKnowing(script, { size: null, labels: null })).answer;
    if (scenario && !needs_size && scenario.data.size !== data.size)
      throw refusal(`They are for ${grouped(data.size)} rows, and the script reads ${grouped(scenario.data.size)}.`);
    const reading = await readAgain(script, { ...data, stored: null });
    if (!reading.answer.scenario?.data.labels) throw refusal("The script's rows cannot be matched to them.");
    await replaceScript(script, reading);
  } else if (run) {
    const source = { ...run, stored: "labels", labelled: run.beside ? undefined : data };
    const scenario = run.beside ? withLabels(state.scenario, data) : state.scenario;
    const { log } = await post("ui/view", { ...(await requestAbout({ scenario, source })), tab: "none" });
    if (log?.unfit_labels) throw refusal(log.unfit_labels);
    if (state.source === run) setSource(source, scenario);
  } else setScenario(withLabels(state.scenario, data));
}

/** @param {"sorted" | "mixed"} stored @returns {string} What that is taken to mean. */
export function sayStored(stored) {
  const [script, run] = [scriptOf(subject()), runOf(subject())];
  const classes = Math.min(MOST_CLASSES, Math.max(2, Math.floor(state.scenario.data.size / LEAST_CLASS)));
  if (run) setSource({ ...run, stored, labelled: undefined });
  else if (script) changeScript(readKnowing(script, { stored }).then((reading) => replaceScript(script, reading)));
  else if (stored === "mixed") setValue(["data", "mixed"], true);
  else setValue(["data", "labels"], { classes });
  return stored === "mixed" ? "mixed" : `sorted into ${classes} classes`;
}
