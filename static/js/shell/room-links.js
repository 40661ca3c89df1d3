// How the room's page is set up goes along with every link to another page of the app.
import { $$ } from "../dom.js";

/** @param {View} view */
export function keepInLinks({ present, embed }) {
  const kept = [present && "present=1", embed && "embed=1"].filter(Boolean).join("&");
  for (const link of $$(".top a[href], a[data-room]")) {
    const [path] = (link.getAttribute("href") ?? "").split("#");
    link.setAttribute("href", kept ? `${path}#${kept}` : path);
  }
}
