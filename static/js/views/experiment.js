// A tab whose plots take a request of their own. It follows the other plots, which never wait for it.
import { newestOnly, postInParts, reason } from "../api.js";
import { $ } from "../dom.js";
import { notDrawn } from "../figure/plotly.js";
import { same } from "../scenario.js";
import { subject, subscribe } from "../state.js";
import { requestAbout } from "../subject/request.js";
import { openTab } from "./tabs.js";

/**
 * @template {"ui/training" | "ui/seeds"} R
 * @param {string} tab @param {R} route @param {HTMLElement} status Tells of a failure.
 * @param {(answer: Answers[R] | null, name: string) => Promise<unknown>} show
 * @returns {(about: Subject, name: string) => void} To call whenever the other plots are drawn.
 */
export function experiment(tab, route, status, show) {
  const panel = $(`#panel-${tab}`);
  /** @type {{about: Subject, name: string}} */
  let wanted;
  /** @type {{about: Subject, name: string, answer: Answers[R]} | null} The last complete answer. */
  let known = null;

  /** What the results on screen are about. @type {Subject | null} */
  let shown = null;
  const dimIfOutdated = () => panel.classList.toggle("outdated", !!shown && !same(shown, subject()));
  subscribe(dimIfOutdated);

  /** @param {{about: Subject, name: string, answer: Answers[R] | null}} result */
  function present({ about, name, answer }) {
    shown = about;
    dimIfOutdated();
    return show(answer, name).catch(notDrawn);
  }

  /** @param {typeof wanted} asked */
  async function ask(asked) {
    const request = new AbortController();
    const isOutdated = () => openTab() !== tab || !same(asked.about, wanted.about);
    let last = null;
    known = null;
    for await (const answer of postInParts(route, await requestAbout(asked.about), request.signal)) {
      last = { ...asked, answer };
      await present(last);
      if (isOutdated()) return request.abort(); // only now, or a drag would never get a picture
    }
    known = last;
  }

  const update = newestOnly(async () => {
    if (openTab() !== tab) return;
    const asked = wanted;
    try {
      if (known && same(known.about, asked.about)) await present(known);
      else await ask(asked);
    } catch (error) {
      await present({ ...asked, answer: null });
      status.textContent = reason(error);
    }
    if (asked === wanted) panel.dataset.state = "ready";
  });

  return (about, name) => {
    wanted = { about, name };
    if (!known || !same(known.about, about)) panel.dataset.state = "busy";
    update();
  };
}
