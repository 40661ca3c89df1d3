// The Share dialog: the link, its QR code, and how it should open.
import { fragmentOfSubject, LONGEST_LINK } from "../address.js";
import { post, reason } from "../api.js";
import { config } from "../config.js";
import { $, $$, openDialog } from "../dom.js";
import { state, subscribe, viewThat } from "../state.js";
import { copyOnClick, saveScenario } from "./files.js";

const LOCAL =
  "This address works on this computer only. For a room, start with --host 0.0.0.0 and open the computer's network address.";

/** @param {Look} changes */
export function linkTo(changes) {
  return location.href.split("#")[0] + fragmentOfSubject({ ...viewThat("shared"), ...changes });
}

/** @param {string} selector */
function boxes(selector) {
  return /** @type {HTMLInputElement[]} */ ($$(`${selector} input`));
}

async function show() {
  const [present, embed] = boxes("#share-modes").map((box) => (box.checked ? 1 : undefined));
  const hide = boxes("#share-hide").flatMap((box) => (box.checked ? box.name : []));
  const link = linkTo({ present, embed, hide: hide.join(",") || undefined });
  const fits = link.length <= LONGEST_LINK;
  const text = embed
    ? `<iframe src="${link.replaceAll("&", "&amp;")}" title="Shufflescope" width="100%" height="720"></iframe>`
    : link;
  $("#qr path").removeAttribute("d"); // that of another link
  $("#link").textContent = fits ? text : "";
  $("#share-link").hidden = !fits;
  $("#share-file").hidden = fits;
  const notes = [/^(localhost|127\.|\[::1])/.test(location.hostname) && fits ? LOCAL : ""];
  const code =
    fits &&
    !embed &&
    (await post("ui/qr", JSON.stringify(link)).catch((error) => {
      notes.push(reason(error));
    }));
  if (fits && $("#link").textContent !== text) return; // the options changed meanwhile
  if (embed && !config.embeddable)
    notes.push("Other sites can show this frame only once the host allows them, with --frame-ancestors.");
  if (state.source?.kind === "recording") notes.push("A link does not hold a recording. Send its file too.");
  if (state.source?.kind === "script") notes.push("A link holds the cards, but neither the script nor its verdict.");
  if (!fits) notes.push("This scenario is too large for a link. Share its file instead.");
  $("#share-note").textContent = notes.join(" ");
  $("#qr").toggleAttribute("hidden", !code);
  if (!code) return;
  $("#qr").setAttribute("viewBox", `-4 -4 ${code.width + 8} ${code.width + 8}`);
  $("#qr path").setAttribute("d", code.path);
}

export function setUpShare() {
  copyOnClick($("#copy-link"), $("#link"));
  $("#share-file").onclick = saveScenario;
  $("#share-dialog").onchange = show;
  subscribe((change) => change === "view" || /** @type {HTMLDialogElement} */ ($("#share-dialog")).close());
  $("#share").onclick = () => {
    for (const box of boxes("#share-hide")) box.checked = !!state.view.hide?.split(",").includes(box.name);
    openDialog("share");
    show();
  };
}
