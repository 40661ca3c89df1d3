// Light or dark: as the system has it, until the user chooses.
import { $ } from "../dom.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

export function isDark() {
  return root.dataset.theme ? root.dataset.theme === "dark" : system.matches;
}

/** Storage may be forbidden, as in some frames; the choice then lasts for this visit. @param {() => void} use */
function withStorage(use) {
  try {
    use();
  } catch {}
}

export function setUpTheme() {
  const changed = () => dispatchEvent(new Event("themed"));
  withStorage(() => {
    root.dataset.theme = localStorage.getItem("theme") ?? "";
  });
  system.addEventListener("change", changed);
  $("#theme").onclick = () => {
    const theme = isDark() ? "light" : "dark";
    root.dataset.theme = theme;
    withStorage(() => localStorage.setItem("theme", theme));
    changed();
  };
}
