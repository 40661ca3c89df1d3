// The address holds the whole state: #s=<the scenario's JSON>, then the view.
import { post, Refusal } from "./api.js";
import { config, opening } from "./config.js";
import { isEditable, isObject, same } from "./scenario.js";
import { showNotice } from "./shell/notice.js";
import { setScenario, state, subscribe } from "./state.js";

export const LONGEST_LINK = 32_000; // characters; mail and chat programs cut longer ones

/** @param {Scenario} scenario @param {View} view */
export function fragment(scenario, view = {}) {
  // A lesson's own scenario needs no room in its link. Others always get it, since the opening example may change.
  const s = config.lesson && same(scenario, config.lesson.scenario) ? undefined : scenario;
  const parts = Object.entries({ s, ...view }).filter(([, value]) => value !== undefined);
  const text = (/** @type {unknown} */ value) => (typeof value === "object" ? JSON.stringify(value) : String(value));
  return `#${parts.map(([name, value]) => `${name}=${encodeURIComponent(text(value))}`).join("&")}`;
}

/** Not URLSearchParams, which would read a plus in a label as a space. @param {string} hash */
function parameters(hash) {
  const pairs = hash
    .slice(1)
    .split("&")
    .map((pair) => pair.split(/=(.*)/s));
  return new Map(pairs.map(([name, value]) => [name, decodeURIComponent(value ?? "")]));
}

/** A damaged view is not worth a message: the default stands in. @param {Map<string, string>} given @returns {View} */
function viewOf(given) {
  /** @param {string | undefined} text */
  const positive = (text) => (/^[1-9]\d{0,8}$/.test(text ?? "") ? Number(text) : undefined);
  return Object.fromEntries([
    ...["colour", "picture", "tab", "hide", "log"].map((name) => [name, given.get(name)]),
    ...["epoch", "six", "guess", "present", "embed", "beside"].map((name) => [name, positive(given.get(name))]),
    ...["zoom", "other", "pinned"].map((name) => [name, jsonOrNothing(given.get(name))]),
  ]);
}

/** @param {string | undefined} text */
function jsonOrNothing(text) {
  try {
    const value = JSON.parse(text ?? "");
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

async function readAddress() {
  try {
    const given = parameters(history.state?.fragment ?? (location.hash || fragment(opening.scenario, opening.view)));
    const text = given.get("s");
    if (given.has("too-large-for-a-link"))
      throw new Refusal([{ loc: [], msg: "Its scenario was too large for a link; ask for the file." }]);
    let scenario = text === undefined ? opening.scenario : JSON.parse(text);
    if (!isEditable(scenario)) scenario = await post("ui/read", scenario); // the server can say what is wrong
    setScenario({ ...scenario, pipeline: scenario.pipeline ?? [] }, "address", viewOf(given));
  } catch (error) {
    setScenario(state.scenario, "address", {});
    const why = error instanceof Refusal ? error.message : "It may have been cut short when it was copied.";
    showNotice("link", `This link is damaged, so the page shows another pipeline. ${why}`);
  }
}

export function followAddress() {
  subscribe((change) => {
    if (change === "live" || change === "address") return;
    const hash = fragment(state.scenario, state.view);
    if (hash === (history.state?.fragment ?? location.hash) || new URL(hash, location.href).hash === location.hash)
      return;
    // What is too long for an address lives in this tab's history, so that reload and back still work.
    if (hash.length > LONGEST_LINK) history.pushState({ fragment: hash }, "", "#too-large-for-a-link");
    else history.pushState(null, "", hash);
  });
  addEventListener("popstate", readAddress);
  readAddress();
}
