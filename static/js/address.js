// The address holds the whole state: #s=<the scenario's JSON>, then the view.
import { post, Refused } from "./api.js";
import { config, opening } from "./config.js";
import { migrated } from "./migrate.js";
import { isEditable, isObject, same } from "./scenario.js";
import { showNotice } from "./shell/notice.js";
import { setState, state, subscribe } from "./state.js";
import { hasPipeline } from "./subject/kinds.js";
import { fromStored, toStored } from "./subject/stored.js";

export const LONGEST_LINK = 32_000; // characters; mail and chat programs cut longer ones
const PAUSE_MS = 320; // between two writes in a drag; Safari refuses more than 100 in 30 seconds

/** What a field of the view is called in a link. @param {string} name */
const linkName = (name) => config.view_fields[name].link_name ?? name;

/** @param {unknown} value */
const asText = (value) => (typeof value === "object" ? JSON.stringify(value) : String(value));

/** @param {Scenario | undefined} scenario @param {View} view */
export function fragment(scenario, view = {}) {
  // A lesson's own scenario needs no room in its link. Others always get it, since the opening example may change.
  const s = config.lesson && same(scenario, config.lesson.scenario) ? undefined : scenario;
  const parts = [["s", s], ...Object.entries(view).map(([name, value]) => [linkName(name), value])].filter(
    ([, value]) => value !== undefined,
  );
  return `#${parts.map(([name, value]) => `${name}=${encodeURIComponent(asText(value))}`).join("&")}`;
}

/** That of the open subject. @param {Look} view */
export function fragmentOfSubject(view) {
  const { scenario, fields } = toStored(state);
  return fragment(scenario, { ...view, ...fields });
}

/** Not URLSearchParams, which would read a plus in a label as a space. @param {string} hash */
function parameters(hash) {
  const pairs = hash
    .slice(1)
    .split("&")
    .map((pair) => pair.split(/=(.*)/s));
  return new Map(pairs.map(([name, value]) => [name, decodeURIComponent(value ?? "")]));
}

/** How each form of field is read from the address. What is damaged is left out, since it is not worth a message. */
const READERS = {
  /** @param {string} text */
  text: (text) => text,
  /** @param {string} text */
  number: (text) => (/^[1-9]\d{0,8}$/.test(text) ? Number(text) : undefined),
  /** @param {string} text */
  json: (text) => [jsonOrNothing(text)].find(isObject),
  /** A single object counts as a list of one. @param {string} text */
  list: (text) => [jsonOrNothing(text)].flat().filter(isObject),
};

/** @param {Map<string, string>} given @returns {View} */
function viewOf(given) {
  const entries = Object.entries(config.view_fields).flatMap(([name, { form }]) => {
    const text = given.get(linkName(name));
    return text === undefined ? [] : [[name, READERS[form](text)]];
  });
  return Object.fromEntries(entries);
}

/** The view in a saved file, read as warily as that in a link. @param {Json} saved */
export function savedView(saved) {
  const given = Object.entries(saved).filter(
    ([name, value]) => Object.hasOwn(config.view_fields, name) && value !== null,
  );
  return migrated(viewOf(new Map(given.map(([name, value]) => [linkName(name), asText(value)]))));
}

/** @param {string} text */
export function jsonOrNothing(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** No link holds a script. This tab's history does, so that reload and back still work. @type {ScriptSource | null} */
let scriptInHistory = null;

async function readAddress() {
  try {
    const given = parameters(history.state?.fragment ?? (location.hash || fragment(opening.scenario, opening.view)));
    const text = given.get("s");
    if (given.has("too-large-for-a-link"))
      throw new Refused([{ loc: [], msg: "Its scenario was too large for a link; ask for the file." }]);
    let scenario = text === undefined ? opening.scenario : JSON.parse(text);
    if (!isEditable(scenario)) ({ scenario } = await post("ui/read", scenario)); // the server can say what is wrong
    // A typed address such as #present=1 only sets the room up, and leaves the lesson its own view.
    const isSetUp = given.size && [...given.keys()].every((name) => ["present", "embed"].includes(name));
    const fields = migrated({ ...(isSetUp ? opening.view : {}), ...viewOf(given) });
    const { step, view } = fromStored({ ...scenario, pipeline: scenario.pipeline ?? [] }, fields);
    // A typed address has no state, and may only have added to that of the open script.
    const stays = !history.state && same(step.scenario, state.scenario) && state.source?.kind === "script";
    scriptInHistory = stays ? /** @type {ScriptSource} */ (state.source) : (history.state?.script ?? null);
    setState({ ...step, source: scriptInHistory ?? step.source, ...history.state?.aside }, view, "address");
  } catch (error) {
    setState({ scenario: state.scenario, source: state.source, other: state.other }, {}, "address");
    const why = error instanceof Refused ? error.message : "It may have been cut short when it was copied.";
    showNotice("link", `This link is damaged, so the page shows another pipeline. ${why}`);
  }
}

/** Whether the newest entry of the history is that of a drag, or of typing, that still goes on. */
let unfinished = false;
let timer = 0;
let writtenAt = -PAUSE_MS;

/** @param {boolean} live */
function writeAddress(live) {
  const [hash, script] = [fragmentOfSubject(state.view), state.source?.kind === "script" ? state.source : null];
  const isInAddress = hash === history.state?.fragment || new URL(hash, location.href).hash === location.hash;
  const held = isInAddress && script === scriptInHistory;
  const write = unfinished ? "replaceState" : "pushState";
  unfinished = live && (unfinished || !held);
  if (held) return;
  writtenAt = performance.now();
  scriptInHistory = script;
  // Nor does the link to a real run hold the pipelines that wait behind it.
  const aside = hasPipeline(state) ? null : { scenario: state.scenario, other: state.other };
  if (hash.length > LONGEST_LINK) history[write]({ fragment: hash, script, aside }, "", "#too-large-for-a-link");
  else history[write]({ script, aside }, "", hash);
}

export function followAddress() {
  subscribe((change) => {
    clearTimeout(timer);
    if (change === "address") unfinished = false;
    else if (change === "live") timer = setTimeout(writeAddress, writtenAt + PAUSE_MS - performance.now(), true);
    else writeAddress(false);
  });
  addEventListener("popstate", readAddress);
  readAddress();
}
