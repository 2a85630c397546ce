// What the extension adds when the course runs wholly in the browser.

import { addButton } from "../buttons.js";
import { lessonOf, stemOf } from "../keeping/files.js";
import { intercept } from "../keeping/guards.js";
import { LANGUAGE_SETTING } from "../server.js";
import { WORDS } from "../words.js";
import { Folder, listWithoutTheHistory } from "./folder.js";
import { serveKernels } from "./kernels.js";
import { keepWorkLasting } from "./lasting.js";
import { followLessons } from "./lessons.js";
import { download, restore, updateIfOld } from "./work.js";

const RUNS_CELLS = /^(notebook:run-|runmenu:run)/;
const NARROW = 1200; // as on a tablet, where the buttons, and the arrows beside a game, need the room

// JupyterLab drops a cell that is run while its kernel starts, and here that takes a while.
function waitForPython(app) {
  intercept(app, (name, _, go) => {
    const session = app.shell.currentWidget?.sessionContext;
    if (RUNS_CELLS.test(name) && session && !session.isReady) return session.ready.then(() => go());
  });
}

// A site has one language, so the Language menu could only change the menus.
async function keepToOneLanguage({ app, showErrorMessage }) {
  intercept(app, (name) => (name.startsWith("jupyterlab-translation:") ? showErrorMessage(WORDS.language, WORDS.one_language) : null));
  const { settings } = app.serviceManager;
  if (!/"locale"/.test((await settings.fetch(LANGUAGE_SETTING)).raw)) return;
  await settings.save(LANGUAGE_SETTING, "{}");
  location.reload();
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

// JupyterLite shows the lesson that it has opened in the list of files, which would open that again.
function keepTheRoom(app) {
  let isFirst = innerWidth < NARROW;
  intercept(app, (name) => {
    if (name !== "docmanager:show-in-file-browser" || !isFirst) return;
    isFirst = false;
    return Promise.resolve();
  });
}

function remember(key, value) {
  try {
    const before = localStorage.getItem(key);
    localStorage.setItem(key, value);
    return before;
  } catch {
    return null;
  }
}

// So that a reload, or the front page, leads back to it.
function noteTheLesson({ shell }) {
  const { path, model } = shell.currentWidget?.context ?? {};
  if (!path) return;
  const lesson = model.getMetadata?.("snake_lessons")?.lesson;
  if (lesson) remember(`${snakeSite.home} lesson`, lesson); // in case that path goes
  remember(`${snakeSite.home} last`, path);
  history.replaceState(history.state, "", `?path=${encodeURIComponent(path)}`);
}

// Work that `storage.js` found in this browser, but could not put in the folder. Returns its lessons.
async function keepStrays(files) {
  const lessons = new Set();
  try {
    for (const { file, notebook } of snakeSite.strays) {
      const lesson = lessonOf(notebook) ?? stemOf(file.path);
      await files.history.keep(lesson, notebook, "elsewhere");
      lessons.add(lesson);
    }
    if (snakeSite.database === snakeSite.home) remember(`${snakeSite.home} looked`, snakeSite.looked);
    remember("snake-lessons database", snakeSite.database);
  } catch (error) {
    console.warn(error); // the next visit tries again
  }
  return lessons;
}

export async function joinTheSite(lab) {
  lab.folder = new Folder(lab.files, lab.app.serviceManager.contents.fileChanged);
  await listWithoutTheHistory(lab.app.serviceManager.contents);
  followLessons(lab);
  keepTheRoom(lab.app);
  keepWorkLasting(lab);
  keepToOneLanguage(lab).catch(console.warn);
  const strays = await keepStrays(lab.files);
  serveKernels(lab, lab.folder);
  waitForPython(lab.app);
  sayThatPythonStarts(lab);
  lab.app.shell.currentChanged.connect(() => noteTheLesson(lab.app));
  return function addToLesson(panel) {
    addButton(panel, lab, "restore", () => restore(lab, panel), "snake-reset");
    addButton(panel, lab, "download_work", () => download(lab));
    if (innerWidth < NARROW) lab.app.restored.then(() => lab.app.shell.collapseLeft());
    const offer = [WORDS.download_work, () => download(lab)];
    if (!snakeSite.isKept) panel.snakeNotice.say(WORDS.nothing_is_kept, ...offer);
    else if (!remember("snake-lessons greeted", "yes")) panel.snakeNotice.say(WORDS.kept_here);
    if (strays.has(panel.model.getMetadata("snake_lessons").lesson)) panel.snakeNotice.say(WORDS.work_from_elsewhere);
    noteTheLesson(lab.app);
    panel.context.pathChanged.connect(() => noteTheLesson(lab.app));
    updateIfOld(lab, panel);
  };
}
