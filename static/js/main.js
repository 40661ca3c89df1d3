// Starts the page. An edit changes the state; the editor, the address and the views follow it.
import { followAddress } from "./address.js";
import { setUpEditor } from "./editor/index.js";
import { followState } from "./refresh.js";
import { setUpExamples } from "./shell/examples.js";
import { setUpFiles } from "./shell/files.js";
import { setUpFrameworks } from "./shell/frameworks.js";
import { setUpLesson } from "./shell/lesson.js";
import { setUpMenus } from "./shell/menus.js";
import { setUpRoom } from "./shell/room.js";
import { setUpShare } from "./shell/share.js";
import { setUpTheme } from "./shell/theme.js";
import { setUpUndo } from "./shell/undo.js";
import { setUpViews } from "./views/index.js";

setUpTheme();
setUpMenus();
setUpFrameworks();
setUpExamples();
setUpFiles();
setUpUndo();
setUpRoom();
setUpShare();
setUpLesson();
setUpEditor();
setUpViews();
followState();
followAddress();
