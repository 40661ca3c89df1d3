// A script as the subject. Whatever changes it has the server read it again, so its verdict is always that of its text.
import { post, reason } from "../api.js";
import { whileBusy } from "../busy.js";
import { canShow, prepared } from "../prepared.js";
import { same } from "../scenario.js";
import { showNotice } from "../shell/notice.js";
import { openSubject, setScenario, setSource, state } from "../state.js";
import { notFollowedIn, problemsOf } from "../views/verdict.js";

/** @typedef {Pick<ScriptSource, "text" | "asked" | "answer">} Reading */

/** What was not followed, or a problem that only the code shows. An edit of the cards must not turn either green.
 * @param {Imported} answer */
async function doubtAbout(answer) {
  const [unchecked, problems] = [notFollowedIn(answer), problemsOf(answer)];
  if (unchecked.length || !problems.length) return unchecked[0]?.reason;
  const own = await post("api/v1/simulate", answer.scenario, { query: { fixes: "false" } }).catch(() => null);
  return problems.find(({ code }) => !own?.findings.some((each) => each.code === code))?.message;
}

/** @param {Reading} reading @param {string[]} applied @returns {Promise<ScriptSource>} */
async function sourceOf(reading, applied = []) {
  return { ...reading, kind: "script", applied, doubt: await doubtAbout(reading.answer) };
}

/** @param {Reading} reading @param {string[]} [applied] The diffs that the user's own file still lacks. */
export function openScript(reading, applied) {
  const { scenario } = reading.answer;
  return scenario && whileBusy(sourceOf(reading, applied).then((source) => openSubject(scenario, source)));
}

/** @param {ScriptSource} script @param {Json} known @param {string} text @returns {Promise<Reading>} */
export async function readAgain(script, known = {}, text = script.text) {
  const asked = { file: script.answer.file, ...script.asked, ...known };
  return { text, asked, answer: await post("api/v1/import", { code: text, ...asked }) };
}

/** @param {ScriptSource} script @param {Reading} reading @param {string[]} applied */
export async function replaceScript(script, reading, applied = script.applied) {
  const source = await sourceOf(reading, applied);
  if (state.source === script && reading.answer.scenario) setSource(source, reading.answer.scenario);
}

/** @param {Promise<void>} change */
export const changeScript = (change) => whileBusy(change.catch((error) => showNotice("file", reason(error))));

/** Whether its text alone gives this verdict, with no modules or flags from the disk. @param {ScriptSource} script */
export async function standsAlone(script) {
  return !!script.asked || same((await readAgain(script)).answer.questions, script.answer.questions);
}

/** The script's text after a fix that lies in this one file. @param {ScriptSource} script @param {CodeFix} fix */
const textAfter = ({ answer }, { diff, files }) =>
  (diff && Object.keys(files).length === 1 && files[answer.file]) || null;

/** With a server, any fix can be. @param {ScriptSource} script @param {CodeFix} fix */
export function canApply(script, fix) {
  const text = textAfter(script, fix);
  const scenario = prepared && text ? prepared.readings[text]?.scenario : fix.scenario;
  return !!scenario && canShow(scenario);
}

/** Changes the text, where the fix lies in this one file. Otherwise the cards show what it would do.
 * @param {ScriptSource} script @param {CodeFix} fix */
export async function applyFix(script, fix) {
  const [{ diff, diff_of_cells, scenario }, text] = [fix, textAfter(script, fix)];
  const isOfItsText = diff && text && (await standsAlone(script));
  if (state.source !== script) return;
  if (!isOfItsText) return setScenario(scenario);
  await replaceScript(script, await readAgain(script, {}, text), [...script.applied, diff_of_cells ?? diff]);
}
