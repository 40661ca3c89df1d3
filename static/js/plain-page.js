// Starts a page that has no workbench.
import { keepInLinks } from "./shell/room-links.js";
import { setUpTheme } from "./shell/theme.js";

function setUpRoom() {
  const given = new URLSearchParams(location.hash.slice(1));
  const [present, embed] = ["present", "embed"].map((name) => Number(given.get(name)) || undefined);
  document.documentElement.classList.toggle("present", !!present);
  document.documentElement.classList.toggle("embed", !!embed);
  keepInLinks({ present, embed });
}

setUpTheme();
setUpRoom();
addEventListener("hashchange", setUpRoom);
