// The student's folder, which JupyterLite keeps in the browser's storage.

export const bytesOf = ({ text, base64 }) =>
  base64 === undefined ? new TextEncoder().encode(text) : Uint8Array.from(atob(base64), (each) => each.charCodeAt(0));

export class Folder {
  journal = []; // the paths that have changed since this page was opened, here or in another tab

  constructor(contents) {
    this.contents = contents;
    const tabs = new BroadcastChannel("snake-lessons folder");
    tabs.onmessage = ({ data }) => this.journal.push(...data);
    contents.fileChanged.connect((_, { oldValue, newValue }) => {
      const paths = [oldValue?.path, newValue?.path].filter(Boolean);
      this.journal.push(...paths);
      tabs.postMessage(paths);
    });
  }

  // These paths and all that is inside them, in the form that `browser/mirror.py` takes.
  async read(paths, entries = {}) {
    const readOne = async (path) => {
      const model = await this.contents.get(path, { content: true }).catch((error) => {
        if (error.response?.status !== 404) entries[path] = undefined;
        else entries[path] = null;
      });
      if (model?.type === "directory") {
        if (path) entries[path] = {};
        await this.read(model.content.map((each) => each.path), entries);
      } else if (model) {
        const content = model.format === "json" ? JSON.stringify(model.content, null, 1) : model.content;
        const form = model.format === "base64" ? "base64" : "text";
        entries[path] = { [form]: content, modified: Date.parse(model.last_modified) / 1000 };
      }
    };
    await Promise.all([...new Set(paths)].map(readOne));
    return entries;
  }

  async write(path, base64) {
    if (base64 === null) return this.contents.delete(path);
    const save = () => this.contents.save(path, { type: "file", format: "base64", content: base64 });
    await save().catch(() => this.makeFolderFor(path).then(save));
  }

  async makeFolderFor(path) {
    const folder = path.slice(0, Math.max(0, path.lastIndexOf("/")));
    if (!folder || (await this.contents.get(folder, { content: false }).catch(() => null))) return;
    await this.makeFolderFor(folder);
    await this.contents.save(folder, { type: "directory", format: "json" });
  }
}
