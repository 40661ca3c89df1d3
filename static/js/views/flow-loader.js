// Flow's scripts are loaded when its tab is first opened, so that the first plots do not wait for them.
import { $$ } from "../dom.js";
import { openTab } from "./tabs.js";

/** @type {Promise<typeof import("./flow/index.js")> | undefined} */
let loading;

function load() {
  loading ??= import("./flow/index.js").then((flow) => {
    flow.setUpFlow();
    return flow;
  });
  return loading;
}

export const flowIfWanted = () => (openTab() === "flow" ? load() : loading);

export function setUpInvitations() {
  for (const invitation of $$(".invite-play")) invitation.onclick = async () => (await load()).playFlow();
}
