// The ids behind a finding, to copy or save.
import { post, reason } from "../api.js";
import { unpack } from "../arrays.js";
import { button, el, grouped, icon } from "../dom.js";
import { copyOnClick, download } from "../shell/files.js";
import { requestAbout } from "../subject/request.js";

const SHOWN = 20;

/**
 * It fetches on being made, and stays hidden if the finding is not about particular rows.
 * @param {string} code @param {Subject} about
 * @param {string | null} [caveat] That of a script's finding: its scenario does not know what was assumed.
 */
export function idsOf(code, about, caveat) {
  const element = el("div", { className: "ids", hidden: true });
  const show = (/** @type {(Node | string)[]} */ ...parts) => {
    element.replaceChildren(...parts);
    element.hidden = false;
  };
  const fetchIds = async () => {
    try {
      const { rows, all } = await post("ui/ids", { ...(await requestAbout(about)), code });
      if (rows) show(...listing(code, { ...rows, caveat: caveat ?? rows.caveat }, unpack(all)));
      else element.hidden = true;
    } catch (error) {
      show(el("span", {}, `The ids were not fetched. ${reason(error)}`), button("Try again", fetchIds));
    }
  };
  fetchIds();
  return element;
}

/** @param {string} code @param {FindingRows} rows @param {number[]} ids */
function listing(code, { what, total, caveat }, ids) {
  const more = total > SHOWN ? ` and ${grouped(total - SHOWN)} more` : "";
  const cut = ids.length < total && `Copy and Save take the first ${grouped(ids.length)}.`;
  const whole = el("span", { hidden: true });
  const copy = el("button", { type: "button", "aria-label": "Copy the ids" }, icon("copy"), "Copy");
  const listed = el("span", {}, ids.slice(0, SHOWN).join(", "), whole);
  // Written out only when wanted, since there may be millions.
  copy.addEventListener("click", () => {
    whole.textContent ||= ids.length > SHOWN ? `, ${ids.slice(SHOWN).join(", ")}` : "";
  });
  copyOnClick(copy, listed);
  const save = () => download(`${code}-ids.csv`, new Blob([`id\r\n${ids.join("\r\n")}\r\n`], { type: "text/csv" }));
  const heading = el("strong", {}, `${grouped(total)} ${total === 1 ? "row" : "rows"} ${what}: `);
  return [
    el("span", {}, heading, listed, `${more}. `, [caveat, cut].filter(Boolean).join(" ")),
    copy,
    button("Save", save, { "aria-label": "Save the ids" }),
  ];
}
