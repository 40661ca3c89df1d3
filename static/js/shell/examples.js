// The Examples menu.
import { config } from "../config.js";
import { $, el } from "../dom.js";
import { openSubject } from "../state.js";
import { lookAtSources } from "../views/tabs.js";
import { choice } from "./menus.js";

export function setUpExamples() {
  const list = $("#examples .choices");
  config.examples.forEach(({ group, title, see, scenario }, index) => {
    if (group !== config.examples[index - 1]?.group) list.append(el("h2", {}, group));
    list.append(choice(title, see, () => openSubject(scenario, null, scenario.data.sources && lookAtSources())));
  });
}
