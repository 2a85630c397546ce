// The student's folder, which JupyterLite keeps in the browser's storage.

import { folderOf, isNotebook, nameOf } from "../keeping/files.js";
import { FOLDER as HISTORY } from "../keeping/history.js";

export const bytesOf = ({ text, base64 }) =>
  base64 === undefined ? new TextEncoder().encode(text) : Uint8Array.from(atob(base64), (each) => each.charCodeAt(0));

// To list any folder, JupyterLite reads every file that it keeps. Of a version, the name is enough.
export async function listWithoutTheHistory(contents) {
  const store = await contents._defaultDrive.storage;
  const isVersion = (path) => path.startsWith(HISTORY) && isNotebook(path);
  const read = (path) => (isVersion(path) ? { path, name: nameOf(path), type: "notebook" } : store.getItem(path));
  await store.ready();
  store.iterate = async (visit) => {
    for (const file of await Promise.all((await store.keys()).map(read))) if (file) visit(file, file.path);
  };
}

export class Folder {
  journal = []; // the paths that have changed since this page was opened, here or in another tab

  constructor(files, fileChanged) {
    Object.assign(this, { files, contents: files.contents });
    const tabs = new BroadcastChannel("snake-lessons folder");
    tabs.onmessage = ({ data }) => this.journal.push(...data);
    const note = ({ oldValue, newValue }) => {
      const paths = [oldValue?.path, newValue?.path].filter(Boolean);
      this.journal.push(...paths);
      tabs.postMessage(paths);
    };
    fileChanged.connect((_, change) => note(change));
    files.onHistoryChanged = note;
  }

  // These paths and all that is inside them, in the form that `notebook/mirror.py` takes.
  async read(paths, isWanted = () => true, entries = {}) {
    const readOne = async (path) => {
      const model = await this.contents.get(path, { content: true }).catch((error) => {
        if (error.response?.status !== 404) entries[path] = undefined;
        else entries[path] = null;
      });
      if (model?.type === "directory") {
        if (path) entries[path] = {};
        await this.read(model.content.map((each) => each.path), isWanted, entries);
      } else if (model) {
        const content = model.format === "json" ? JSON.stringify(model.content, null, 1) : model.content;
        const form = model.format === "base64" ? "base64" : "text";
        entries[path] = { [form]: content, modified: Date.parse(model.last_modified) / 1000 };
      }
    };
    await Promise.all([...new Set(paths)].filter(isWanted).map(readOne));
    return entries;
  }

  async write(path, base64) {
    if (base64 === null) return this.contents.delete(path);
    const save = () => this.contents.save(path, { type: "file", format: "base64", content: base64 });
    await save().catch(() => this.files.makeFolder(folderOf(path)).then(save));
  }
}
