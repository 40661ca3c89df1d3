// The subject of a report, which has no address of its own.
import { opening } from "../config.js";
import { openSubject, state } from "../state.js";
import { openScript } from "./script.js";

/** @param {PreparedSubject} subject @param {Json} readings */
export function openReport({ kind, name, text, hide }, readings) {
  state.view.hide = hide ?? undefined;
  if (kind === "pipeline") openSubject(opening.scenario);
  else if (kind === "script") openScript({ text, asked: {}, answer: readings[text] });
  else openSubject(opening.scenario, { kind, name, log: "", beside: false });
}
