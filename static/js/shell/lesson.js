// A lesson above the workbench: the plots wait until the student has made a prediction.
import { config } from "../config.js";
import { $, $$, button } from "../dom.js";
import { same } from "../scenario.js";
import { setScenario, setView, state, subscribe } from "../state.js";

export function setUpLesson() {
  const { lesson } = config;
  if (!lesson) return;
  const choices = $$("#predictions button");
  for (const [index, choice] of choices.entries()) {
    choice.onclick = () => {
      setView({ guess: index + 1 });
      $("#answer").focus({ preventScroll: true });
    };
  }
  const variants = [{ label: "The lesson's pipeline", scenario: lesson.scenario }, ...lesson.variants];
  const switches = variants.map(({ label, scenario }) =>
    button(label, () => setScenario(scenario), { className: "small" }),
  );
  $("#variants").replaceChildren(...switches);

  subscribe(() => {
    const { guess } = state.view;
    document.body.classList.toggle("predicting", !guess);
    $("#answer").hidden = !guess;
    $("#verdict").textContent =
      guess === lesson.answer ? "Right." : `Not quite. The answer is “${choices[lesson.answer - 1].textContent}”.`;
    for (const [index, choice] of choices.entries()) {
      choice.setAttribute("aria-pressed", String(index + 1 === guess));
      choice.classList.toggle("right", !!guess && index + 1 === lesson.answer);
    }
    for (const [index, each] of switches.entries()) {
      each.setAttribute("aria-pressed", String(same(variants[index].scenario, state.scenario)));
    }
  });
}
