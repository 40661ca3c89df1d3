// The Accuracy pane: what a stand-in model learns from this order.
import { $, el } from "../dom.js";
import { setValue } from "../state.js";
import { experiment } from "./experiment.js";
import { drawPlots } from "./plot.js";

export const showTraining = experiment("training", "ui/training", $("#training-result"), (answer, name) => {
  const { result = "", is_bad = false, method = "", caveats = [], plots = {}, supposed_classes } = answer ?? {};
  Object.assign($("#training-result"), { textContent: result, className: is_bad ? "bad" : "" });
  const warnings = el("strong", {}, caveats.map((each) => `${each} `).join(""));
  $("#training-method").replaceChildren(warnings, el("span", {}, method));
  Object.assign($("#suppose"), {
    hidden: !supposed_classes,
    textContent: `Suppose the rows are sorted into ${supposed_classes} classes`,
    onclick: () => setValue(["data", "labels"], { classes: supposed_classes }),
  });
  return drawPlots("training", plots, name);
});
