// Comes between JupyterLab and the folder, so that what is replaced or removed is kept first.

import { WORDS } from "../words.js";
import { Files, nameOf } from "./files.js";
import { FOLDER as HISTORY } from "./history.js";
import { saveEverything } from "./saving.js";
import { inTurn } from "./turns.js";

const OPEN_A_PATH = ["docmanager:open", "filebrowser:open-path", "rendermime:handle-local-link"];

// Lets `handler` take over each command for which it returns a promise.
export function intercept({ commands }, handler) {
  const execute = commands.execute.bind(commands);
  commands.execute = (name, args = {}) => handler(name, args, (others = args) => execute(name, others)) ?? execute(name, args);
}

export function filesOf({ serviceManager: { contents } }, isStudents) {
  const methods = ["save", "rename", "delete"].map((name) => [name, contents[name].bind(contents)]);
  return new Files({ ...Object.fromEntries(methods), get: (...all) => contents.get(...all) }, isStudents);
}

export function guard({ app, files, Notification }) {
  const { contents } = app.serviceManager;
  const restoreCheckpoint = contents.restoreCheckpoint.bind(contents);
  // JupyterLab must not hear of the history: during Save As, it opens whichever file is saved next.
  const emit = contents.fileChanged.emit.bind(contents.fileChanged);
  contents.fileChanged.emit = (change) =>
    (change.newValue ?? change.oldValue)?.path?.startsWith(HISTORY) ? files.onHistoryChanged?.(change) : emit(change);
  Object.assign(contents, {
    // An upload, or Save As. An open notebook's own saves do not come this way.
    async save(path, options = {}) {
      if ((options.chunk ?? 1) === 1) await files.keep(path, "replace");
      return files.contents.save(path, options);
    },
    restoreCheckpoint: (path, id) => files.keep(path, "replace").then(() => restoreCheckpoint(path, id)),
    rename: (path, newPath) => inTurn(() => files.rename(path, newPath, WORDS.name_is_taken.replace("{name}", nameOf(newPath)))),
    async delete(path) {
      await saveEverything(app);
      const [lesson] = await inTurn(() => files.delete(path));
      if (lesson) Notification.info(WORDS.deleted, { autoClose: 15_000 });
    },
  });
  intercept(app, (name, args, go) => {
    if (!OPEN_A_PATH.includes(name) || !args.path || (args.factory ?? "Notebook") !== "Notebook") return;
    const followed = files.follow(args.path.replace(/^\//, "")).catch(() => null);
    return followed.then((path) => go({ ...args, path: path ?? args.path }));
  });
}
