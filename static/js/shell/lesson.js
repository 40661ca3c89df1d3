// A lesson on the workbench: the plots wait until the student has made a prediction, and then take its place.
import { fragment } from "../address.js";
import { config } from "../config.js";
import { $, $$, button } from "../dom.js";
import { migrated } from "../migrate.js";
import { same } from "../scenario.js";
import { openSubject, setScenario, setView, state, subscribe } from "../state.js";
import { keepInLinks } from "./room-links.js";
import { showMe } from "./show-me.js";

/** Once answered, the text moves above the cards, unless a link hides them all. @param {boolean} answered */
function placeLesson(answered) {
  const hasCards = ["data", "pipeline", "training"].some((part) => !hiddenIn(state.view).includes(part));
  const home = $(answered && hasCards ? ".workbench" : ".views");
  if ($("#lesson").parentNode === home) return;
  home.prepend($("#lesson"));
  requestAnimationFrame(showOperators);
}

/** The cards have less room beneath a lesson, and most lessons are about those that follow the data. */
function showOperators() {
  const [side, cards] = [$(".side"), $$("#pipeline .card, #loader .card")];
  const [first, last] = [cards[0], cards.at(-1)].map((card) => card?.getBoundingClientRect());
  const { top, bottom } = side.getBoundingClientRect();
  if (first && last && last.bottom > bottom) side.scrollTop += first.top - top - 4;
}

/** @param {LessonPage} lesson */
function setUpGuess(lesson) {
  const choices = $$("#predictions button");
  /** It outlasts Back, since the answer has been seen. @type {View["guess"]} */
  let guess;
  for (const [index, choice] of choices.entries()) {
    choice.onclick = () => {
      if (guess) return;
      setView({ guess: index + 1 });
      $("#answer").focus({ preventScroll: true });
      scrollTo(0, 0);
    };
  }
  subscribe(() => {
    guess ??= state.view.guess;
    document.body.classList.toggle("predicting", !guess);
    $("#answer").hidden = !guess;
    $("#predictions").hidden = !!guess;
    const answer = `The answer is “${choices[lesson.answer - 1].textContent}”.`;
    $("#verdict").textContent = `${guess === lesson.answer ? "Right." : "Not quite."} ${answer}`;
    placeLesson(!!guess);
  });
}

/** A script or a run that was opened meanwhile gives way. @param {Scenario} scenario */
const show = (scenario) => (state.source ? openSubject(scenario) : setScenario(scenario));

/** @param {LessonPage} lesson */
function setUpVariants(lesson) {
  const variants = [{ label: "The lesson's pipeline", scenario: lesson.scenario }, ...lesson.variants];
  const switches = variants.map(({ label, scenario }) => button(label, () => show(scenario), { className: "small" }));
  $("#variants").replaceChildren(...(lesson.variants.length ? switches : []));
  $("#restore").onclick = () => {
    show(lesson.scenario);
    $("#lesson-title").focus({ preventScroll: true });
  };
  subscribe(() => {
    const shown = variants.findIndex(({ scenario }) => same(scenario, state.scenario));
    for (const [index, each] of switches.entries()) each.setAttribute("aria-pressed", String(index === shown));
    // Before the guess no variant is named, so one counts as an edit.
    $("#lesson").classList.toggle("edited", $("#answer").hidden ? shown !== 0 : shown < 0);
  });
}

/** @param {View} view */
const hiddenIn = (view) => view.hide?.split(",") ?? [];

/** How the room's page is set up goes along to the next lesson; what this lesson hid does not. @param {LessonPage} lesson */
function setUpNext(lesson) {
  const link = $("#next-lesson");
  if (!link.dataset.view) return;
  const [path, own] = [link.getAttribute("href"), migrated(JSON.parse(link.dataset.view))];
  subscribe(() => {
    const { present, embed } = state.view;
    const chosen = hiddenIn(state.view).filter((part) => !hiddenIn(migrated(lesson.view)).includes(part));
    const hide = [...new Set([...hiddenIn(own), ...chosen])].join(",") || undefined;
    const isSetUp = present || embed || chosen.length;
    link.setAttribute("href", path + (isSetUp ? fragment(lesson.scenario, { ...own, present, embed, hide }) : ""));
  });
}

export function setUpLesson() {
  subscribe((change) => change === "live" || keepInLinks(state.view));
  const { lesson } = config;
  if (!lesson) return;
  setUpGuess(lesson);
  setUpVariants(lesson);
  setUpNext(lesson);
  for (const each of $$("#now-try button"))
    each.onclick = () => showMe(lesson.now_try[Number(each.dataset.step)].looks);
  $("#fold-lesson").onclick = () => {
    const folded = $("#lesson").classList.toggle("folded-away");
    $("#fold-lesson").setAttribute("aria-expanded", String(!folded));
  };
}
