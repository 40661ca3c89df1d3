// Hands the server's answer to each view.

import { $$ } from "../dom.js";
import { followTheHand } from "../figure/plotly.js";
import { showRun } from "../subject/run-panel.js";
import { showBatches } from "./batches.js";
import { setUpCode, showCode } from "./code.js";
import { setUpCompare, showCompare } from "./compare.js";
import { setUpDeath, showDeath } from "./death.js";
import { setUpFill } from "./fill.js";
import { setUpFindings, showFindings } from "./findings.js";
import { setUpFlow, showFlow } from "./flow/index.js";
import { followPointer } from "./highlight.js";
import { setUpManySeeds, showManySeeds } from "./many-seeds.js";
import { showPlainPanes } from "./plain-panes.js";
import { setUpQuestions } from "./questions.js";
import { setUpRestart, showRestart } from "./restart.js";
import { nameSweep, setUpSweep } from "./sweep.js";
import { setUpTabs } from "./tabs.js";
import { showTraining } from "./training.js";
import { listenForZoom } from "./zoom.js";

export function setUpViews() {
  followTheHand();
  followPointer();
  setUpCode();
  setUpTabs();
  setUpFill();
  for (const frame of $$("#batches, #displacement")) listenForZoom(frame);
  setUpFindings();
  setUpQuestions();
  setUpSweep();
  setUpManySeeds();
  setUpFlow();
  setUpCompare();
  setUpDeath();
  setUpRestart();
}

/** @param {ViewAnswer} answer @param {Subject} about */
export async function showViews(answer, about) {
  showFindings(answer, about);
  for (const [index, held] of $$("#pipeline .held").entries()) {
    held.textContent = answer.held[index] ? `Holds at least ${answer.held[index]}` : "";
  }
  showCode(answer, about);
  showRun(answer.log);
  nameSweep(answer.name);
  showFlow(about.scenario, answer.colour, answer.name);
  showTraining(about, answer.name);
  showManySeeds(about, answer.name);
  await Promise.all([showBatches(answer), showPlainPanes(answer), showCompare(about), showRestart(answer, about)]);
  showDeath(answer, about);
}
