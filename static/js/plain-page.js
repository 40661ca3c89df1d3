// Starts a page that has no workbench.
import { setUpTheme } from "./shell/theme.js";

setUpTheme();
