// The address holds the whole state: #s=<the scenario's JSON>, then the view.
import { post, Refusal } from "./api.js";
import { config } from "./config.js";
import { isEditable, isObject } from "./scenario.js";
import { showNotice } from "./shell/notice.js";
import { setScenario, state, subscribe } from "./state.js";

/** @param {Scenario} scenario @param {View} view */
export function fragment(scenario, view = {}) {
  const parts = Object.entries({ s: scenario, ...view }).filter(([, value]) => value !== undefined);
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
  const epoch = Number(given.get("epoch"));
  return {
    colour: given.get("colour"),
    picture: given.get("picture"),
    tab: given.get("tab"),
    epoch: Number.isSafeInteger(epoch) && epoch > 0 ? epoch : undefined,
    zoom: jsonOrNothing(given.get("zoom")),
    other: jsonOrNothing(given.get("other")),
  };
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
    const given = parameters(location.hash);
    const text = given.get("s");
    let scenario = text === undefined ? config.examples[0].scenario : JSON.parse(text);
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
    if (new URL(hash, location.href).hash !== location.hash) history.pushState(null, "", hash);
  });
  addEventListener("hashchange", readAddress);
  readAddress();
}
