// A real run. A log is read once: its text stays in the address, and requests carry what the server made of it.
// A recording is too large for that. The address names it, and only this tab holds it.
import { post, Refused } from "../api.js";
import { config } from "../config.js";

const RECORDING = "recording ";
/** @type {LoadedLog | undefined} */
let loaded;
/** In base64, by what stands for each in the view. @type {Map<string, string>} */
const recordings = new Map();
/** @type {Promise<Opened> | undefined} */
let opened;

/** @param {string | undefined} log */
export const recordingName = (log) => log?.match(/^recording \d+: (.*)$/)?.[1];

export const loadedLog = () => loaded;

/** @param {Blob} content @param {string} [encoding] */
export async function loadLog(content, encoding) {
  loaded = await post("ui/log", content, encoding ? { query: { encoding } } : {});
  return loaded;
}

/** Gives what stands for it in the view. @param {string} name @param {string} base64 @param {number} [number] */
export function keepRecording(name, base64, number = Date.now()) {
  const log = `${RECORDING}${number}: ${name}`;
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

/** The part of a request that says what it is about. @param {Subject} subject */
export async function requestAbout({ scenario, log, compare_log, stored }) {
  if (log === undefined) return { scenario };
  if (recordingName(log)) return { scenario, recording: await recordingOf(log), compare_log, stored };
  // A link, or a step back in the history, brings a log as text.
  if (loaded?.text !== log) loaded = { ...(await loadLog(new Blob([log]))), text: log };
  return { scenario, packed_log: loaded.packed, compare_log, stored };
}
