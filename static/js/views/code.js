// The code line, and the badge that says whether the order is exact.
import { $, el } from "../dom.js";
import { copyOnClick } from "../shell/files.js";
import { runOf, scriptOf } from "../subject/kinds.js";
import { isPartial } from "./verdict.js";

export function setUpCode() {
  copyOnClick($("#copy-code"), $("#code"));
}

/** @param {ViewAnswer} answer @param {Subject} about */
export function showCode({ code, modelled, unrepeatable, caveat }, about) {
  // A long line breaks between two calls rather than inside one.
  const calls = code.replaceAll(").", ")\0.").split("\0");
  $("#code").replaceChildren(...calls.flatMap((call) => [call, el("wbr")]));

  $("#caveat").textContent = caveat;
  const badge = $("#exact");
  const differs = scriptOf(about)?.answer.exact === false && "Your code may give another order; its notes say why.";
  const partial = isPartial(about);
  badge.classList.toggle("warn", !!(unrepeatable || differs || partial));
  badge.textContent = `${unrepeatable || differs ? "One possible order" : "Exact order"} of ${modelled}`;
  if (partial) badge.textContent = "Only the part that was followed";
  if (runOf(about)) badge.textContent = "";
  badge.title = unrepeatable ? `The real order changes from run to run: ${unrepeatable}.` : differs || "";
}
