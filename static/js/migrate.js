// Links, files and lessons that were stored with earlier names for the tabs open on the same content.
import { config, opening } from "./config.js";

/** @param {View} view @returns {View} */
export function migrated(view) {
  const hidden = view.hide?.split(",") ?? [];
  // "tabs" took away every tab but the first, or but a lesson's own. "tabbar" leaves the one that is named.
  const tab = hidden.includes("tabs") ? opening.view.tab : view.tab;
  return {
    ...view,
    tab: tab && Object.hasOwn(config.former_panes, tab) ? config.former_panes[tab] : tab,
    hide: hidden.map((part) => (part === "tabs" ? "tabbar" : part)).join(",") || undefined,
  };
}
