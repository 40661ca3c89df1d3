// What a request says of its subject. A log is read once, and requests carry what the server made of it.
// A recording is too large for an address, which only names it. This tab holds it.
import { post, Refused } from "../api.js";
import { config } from "../config.js";
import { recordingName, runOf } from "./kinds.js";

/** @type {LoadedLog | undefined} */
let loaded;
/** In base64, by what stands for each in the address. @type {Map<string, string>} */
const recordings = new Map();
/** @type {Promise<Opened> | undefined} */
let opened;

/** @param {Blob} content @param {string} [encoding] */
export async function readLog(content, encoding) {
  loaded = await post("ui/log", content, encoding ? { query: { encoding } } : {});
  return loaded;
}

/** A link, or a step back, brings a log as text. @param {string} text */
export async function logOf(text) {
  if (loaded?.text !== text) loaded = { ...(await readLog(new Blob([text]))), text };
  return loaded;
}

/** Gives what stands for it. @param {string} name @param {string} base64 @param {number} [number] */
export function keepRecording(name, base64, number = Date.now()) {
  const log = `recording ${number}: ${name}`;
  recordings.set(log, base64);
  return log;
}

/** The file that `shufflescope open` was given. */
export function openedFile() {
  opened ??= fetch(`${config.root}ui/opened`).then((response) => response.json());
  return opened;
}

/** @param {string} log */
async function recordingOf(log) {
  if (!recordings.has(log) && config.opens_a_file) {
    const { name, recording } = await openedFile();
    if (recording) keepRecording(name, recording, 0);
  }
  const recording = recordings.get(log);
  const msg = `A link does not hold a recording. Drop ${recordingName(log)} on the page to see it again.`;
  if (!recording) throw new Refused([{ loc: [], msg }]);
  return recording;
}

/** @param {Subject} subject */
export async function requestAbout(subject) {
  const run = runOf(subject);
  if (!run) return { scenario: subject.scenario };
  if (config.prepared) return {};
  const { kind, log, beside, stored, labelled } = run;
  return {
    scenario: beside ? subject.scenario : { data: labelled ?? { size: 1 } },
    ...(kind === "log" ? { packed_log: (await logOf(log)).packed } : { recording: await recordingOf(log) }),
    compare_log: beside ? 1 : undefined,
    stored,
  };
}
