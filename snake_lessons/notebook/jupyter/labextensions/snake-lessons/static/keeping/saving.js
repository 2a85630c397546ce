// Puts a `Tab` in charge of saving an open notebook, in place of JupyterLab's "File Changed" box.

import { WORDS } from "../words.js";
import { isNotebook, folderOf, nameOf, nullIfMissing } from "./files.js";
import { isSame } from "./merging.js";
import { Tab } from "./tab.js";
import { inTurn } from "./turns.js";

const LOOK_MS = 5000;
const tabs = new WeakMap(); // by context

export const openContexts = (app) => new Set([...app.shell.widgets("main")].map(({ context }) => context).filter(Boolean));

// Returns the names of those that could not be saved.
export async function saveEverything(app) {
  const unsaved = [...openContexts(app)].filter((context) => context.model.dirty);
  const saves = await Promise.allSettled(unsaved.map((context) => context.save()));
  return unsaved.filter((_, index) => saves[index].status === "rejected").map(({ path }) => path);
}

// For a caller whose turn it is, after Python has changed the files.
export async function takeUpEverything(app) {
  for (const context of openContexts(app)) await tabs.get(context)?.takeUp();
}

// Changes as little as it can, so that the cursor stays where it is.
function retype(cell, text) {
  const old = cell.getSource();
  let [start, end] = [0, 0];
  const [olds, news] = [[...old], [...text]];
  while (start < olds.length && olds[start] === news[start]) start++;
  while (end < Math.min(olds.length, news.length) - start && olds.at(-1 - end) === news.at(-1 - end)) end++;
  const length = (count) => olds.slice(0, count).join("").length;
  cell.updateSource(length(start), length(olds.length - end), news.slice(start, news.length - end).join(""));
}

// Results belong to the Python of another tab, so a cell comes without them.
function showCells(shared, cells) {
  const change = (action) => shared.transact(action, false); // which Ctrl+Z does not undo
  const placeOf = (id) => shared.cells.findIndex((cell) => cell.getId() === id);
  for (const cell of [...shared.cells]) {
    const stays = cells.some(({ id, cell_type }) => id === cell.getId() && cell_type === cell.cell_type);
    if (!stays) change(() => shared.deleteCell(placeOf(cell.getId())));
  }
  cells.forEach((wanted, index) => {
    const place = placeOf(wanted.id);
    const results = wanted.cell_type === "code" ? { outputs: [], execution_count: null } : {};
    if (place < 0) return change(() => shared.insertCell(index, { ...wanted, ...results }));
    if (place !== index) change(() => shared.moveCell(place, index));
    const cell = shared.getCell(index);
    if (isSame(cell, wanted)) return;
    change(() => {
      if (wanted.attachments) cell.setAttachments(wanted.attachments);
      if (wanted.metadata?.figures) cell.setMetadata("figures", wanted.metadata.figures);
      cell.setOutputs?.([]);
      retype(cell, wanted.source);
    });
  });
}

// A notebook may be open in several views. The one in front counts.
const panelOf = ({ shell }, context) => [shell.currentWidget, ...shell.widgets("main")].find((each) => each?.context === context);

function pageOf(app, context) {
  const { model } = context;
  const view = () => panelOf(app, context)?.content ?? {};
  const cellInUse = () => (view().mode === "edit" ? view().activeCell?.model.id : undefined);
  return {
    cellInUse,
    path: () => context.path,
    moveTo: (path) => context._updatePath(path),
    note: () => WORDS.both_versions,
    toFile: () => model.toJSON(),
    // Unlike `toFile`, it has the ids even if the file's format is too old for them.
    read: () => ({ ...model.toJSON(), nbformat_minor: 5, cells: model.sharedModel.cells.map((cell) => cell.toJSON()) }),
    show(cells, stamp, isUnsaved) {
      const notebook = view();
      const [active, inUse] = [notebook.activeCell?.model.id, cellInUse()];
      showCells(model.sharedModel, cells);
      if (stamp) model.setMetadata("snake_lessons", stamp);
      const place = cells.findIndex(({ id }) => id === active);
      if (place >= 0) notebook.activeCellIndex = place;
      if (inUse) (notebook.mode = "edit"), notebook.activeCell.editor?.focus(); // or "d d" would delete it
      model.dirty = isUnsaved;
    },
  };
}

function tell(app, context, notes) {
  const { content: notebook, snakeNotice } = panelOf(app, context) ?? {};
  const show = () => notebook.scrollToItem(notebook.widgets.findIndex(({ model }) => model.id === notes[0]), "start");
  if (notes?.length) snakeNotice?.say(WORDS.took_up_both, WORDS.show_them, show);
  else if (notes) snakeNotice?.offerRunAll(WORDS.took_up);
}

// Looks at the file now and then, and when the student comes back to the page.
function watch({ app, files }, context, tab) {
  let last;
  async function look() {
    if (document.hidden || !panelOf(app, context)?.isVisible) return;
    const file = await files.contents.get(context.path, { content: false, hash: true }).catch(nullIfMissing);
    const now = `${file?.last_modified} ${file?.hash}`;
    if (now !== last) tell(app, context, await inTurn(() => !context.isDisposed && tab.takeUp()));
    last = now;
  }
  const tryToLook = () => look().catch(() => {}); // the server may have stopped
  const [timer, listening] = [setInterval(tryToLook, LOOK_MS), new AbortController()];
  for (const name of ["focus", "visibilitychange"]) addEventListener(name, tryToLook, { signal: listening.signal });
  context.disposed.connect(() => (clearInterval(timer), listening.abort()));
}

// Where the server has stopped, `server.js` says so, and JupyterLab is told to say nothing.
async function explain({ app, files, server }, error) {
  if (!server?.again || (await files.about("").catch(() => null))) throw error;
  app.serviceManager.connectionFailure.emit(error);
  throw Object.assign(new Error(error.message), { name: "ModalCancelError" });
}

// Save As would make two notebooks of one lesson, and none of another.
async function refuseToReplace({ showErrorMessage }, name) {
  await showErrorMessage(name, WORDS.name_is_taken.replace("{name}", name));
  throw new Error("Cancelled");
}

function saveInTurn(context) {
  const save = context.save.bind(context);
  let waiting = null; // it will write the newest text, so autosaves need not pile up behind it
  context.save = () => (waiting ??= inTurn(() => ((waiting = null), save())));
}

// These rest on private methods of JupyterLab's context, which tests/browser/test_saving.py holds.
export function keepNotebook(lab, context) {
  if (tabs.has(context)) return; // a second view of it
  const tab = new Tab(lab.files, pageOf(lab.app, context));
  tabs.set(context, tab);
  saveInTurn(context);
  context._maybeSave = async () => {
    const { reply, notes, isWork } = await tab.save().catch((error) => explain(lab, error));
    tell(lab.app, context, notes);
    if (isWork) lab.onWork?.();
    // JupyterLab 4.5 forgets what is typed during a save.
    setTimeout(() => context.isDisposed || (context.model.dirty ||= tab.hasUnsavedWork));
    return reply;
  };
  if (lab.files.isStudents) context._maybeOverWrite = (path) => refuseToReplace(lab, nameOf(path));
  const revert = context.revert.bind(context);
  context.revert = () =>
    inTurn(async () => {
      if (tab.hasUnsavedWork) await lab.files.history.keep(tab.lesson, tab.page.read(), "replace");
      await revert();
      tab.loaded();
    });
  watch(lab, context, tab);
}

// A text file has no cells to join, so the other version is copied beside it.
export function keepTextFile({ app, Notification }, context) {
  const { contents } = app.serviceManager;
  if (tabs.has(context)) return;
  tabs.set(context, null);
  saveInTurn(context);
  context._raiseConflict = async (_, options) => {
    const copy = !isNotebook(context.path) && (await contents.copy(context.path, folderOf(context.path)));
    if (copy) Notification.warning(WORDS.other_version_kept.replace("{name}", nameOf(copy.path)), { autoClose: false });
    return contents.save(context.path, options);
  };
}
