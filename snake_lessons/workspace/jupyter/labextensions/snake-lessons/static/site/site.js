// What the extension adds when the course runs wholly in the browser.

import { addButton } from "../buttons.js";
import { WORDS } from "../words.js";
import { Folder } from "./folder.js";
import { serveKernels } from "./kernels.js";
import { download, restore, updateIfOld } from "./work.js";

const RUNS_CELLS = /^(notebook:run-|runmenu:run)/;
const NARROW = 1200; // as on a tablet, where the buttons, and the arrows beside a game, need the room

// JupyterLab drops a cell that is run while its kernel starts, and here that takes a while.
function waitForPython({ commands, shell }) {
  const execute = commands.execute.bind(commands);
  commands.execute = (name, ...rest) => {
    const session = shell.currentWidget?.sessionContext;
    if (!RUNS_CELLS.test(name) || !session || session.isReady) return execute(name, ...rest);
    return session.ready.then(() => execute(name, ...rest));
  };
}

function sayThatPythonStarts({ app, NotebookActions }) {
  const panelOf = (notebook) => [...app.shell.widgets("main")].find(({ content }) => content === notebook);
  NotebookActions.executionScheduled.connect((_, { notebook, cell }) => {
    const panel = panelOf(notebook);
    if (cell.model.type !== "code" || !panel?.sessionContext.session?.kernel) return;
    const { kernel } = panel.sessionContext.session;
    const timer = setTimeout(() => {
      panel.snakeNotice.say(WORDS.starting);
      kernel.info.then(() => panel.snakeNotice.say(""));
    });
    kernel.info.then(() => clearTimeout(timer));
  });
}

function remember(key, value) {
  try {
    const before = localStorage.getItem(`snake-lessons ${key}`);
    localStorage.setItem(`snake-lessons ${key}`, value);
    return before;
  } catch {
    return null;
  }
}

// So that a reload, or the front page, leads back to it.
function noteTheLesson(_, { newValue: panel }) {
  if (!panel?.context) return;
  remember("last", panel.context.path);
  history.replaceState(history.state, "", `?path=${encodeURIComponent(panel.context.path)}`);
}

export function joinTheSite(lab) {
  lab.folder = new Folder(lab.app.serviceManager.contents);
  serveKernels(lab, lab.folder);
  waitForPython(lab.app);
  sayThatPythonStarts(lab);
  lab.app.shell.currentChanged.connect(noteTheLesson);
  return function addToLesson(panel) {
    addButton(panel, lab, "restore", () => restore(lab, panel), "snake-reset");
    addButton(panel, lab, "download_work", () => download(lab));
    if (innerWidth < NARROW) lab.app.restored.then(() => lab.app.shell.collapseLeft());
    const offer = [WORDS.download_work, () => download(lab)];
    if (!snakeSite.isKept) panel.snakeNotice.say(WORDS.nothing_is_kept, ...offer);
    else if (!remember("greeted", "yes")) panel.snakeNotice.say(WORDS.kept_here);
    if (!remember("asked", "yes")) navigator.storage?.persist?.(); // or a full disk may clear it
    updateIfOld(lab, panel);
  };
}
