// The extension's own saving, on a real folder, with plain objects in place of JupyterLab.
// Each line of input is a call, and each line of output its result.

import * as fs from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";

const HERE = "../../snake_lessons/notebook/jupyter/labextensions/snake-lessons/static/keeping";
const { Files } = await import(`${HERE}/files.js`);
const { Tab } = await import(`${HERE}/tab.js`);
const { merged, withIdsOf } = await import(`${HERE}/merging.js`);

function contentsOf(root) {
  async function get(path, { content } = {}) {
    const facts = await fs.stat(join(root, path)).catch(() => Promise.reject({ response: { status: 404 } }));
    const model = { path, name: path.split("/").at(-1), last_modified: facts.mtime.toISOString() };
    if (!facts.isDirectory()) return { ...model, content: content && (await fs.readFile(join(root, path), "utf8")) };
    const names = content ? await fs.readdir(join(root, path)) : [];
    return { ...model, type: "directory", content: await Promise.all(names.map((name) => get(path ? `${path}/${name}` : name))) };
  }
  async function save(path, { type, content }) {
    if (type === "directory") await fs.mkdir(join(root, path));
    else await fs.writeFile(join(root, path), type === "notebook" ? JSON.stringify(content) : content);
    return { path };
  }
  const rename = (path, newPath) => fs.rename(join(root, path), join(root, newPath));
  return { get, save, rename, delete: (path) => fs.rm(join(root, path), { recursive: true }) };
}

let folder;
const tabs = {};
const newFiles = () => new Files(contentsOf(folder), true); // each tab has its own

const calls = {
  use: (root) => void (folder = root),
  async open(name, link) {
    const files = newFiles();
    let path = await files.follow(link);
    if (!path) return false;
    const notebook = await files.read(path);
    const read = () => structuredClone(notebook);
    const page = {
      notebook,
      read,
      toFile: read,
      path: () => path,
      moveTo: (newPath) => (path = newPath),
      note: () => "Two versions",
      cellInUse() {},
      show: (cells, stamp) => Object.assign(notebook, { cells: structuredClone(cells), metadata: { snake_lessons: stamp } }),
    };
    tabs[name] = new Tab(files, page);
    return true;
  },
  cells: (name) => tabs[name].page.notebook.cells,
  edit: (name, cells) => void (tabs[name].page.notebook.cells = cells),
  look: (name) => tabs[name].takeUp(),
  save: (name) => tabs[name].save(),
  seal: (name) => tabs[name].files.history.seal(),
  rename: (path, newPath) => newFiles().rename(path, newPath, "taken").catch(({ message }) => message),
  delete: (path) => newFiles().delete(path),
  merge: ({ base, mine, theirs, inUse }) =>
    merged({ base, mine, theirs: withIdsOf([...base, ...mine], theirs), inUse, note: "note" }).cells,
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...values] = JSON.parse(line);
  console.log(JSON.stringify((await calls[name](...values)) ?? null));
}
