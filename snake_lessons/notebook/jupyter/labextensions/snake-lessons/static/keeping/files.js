// The student's folder, as the page sees it: its notebooks, and which is each lesson's live one.
// `notebook/history.py` has the same rule.

import { History } from "./history.js";

const BACKUP = /\(before (update|reset|restore)( \d+)?\)/; // which the first two releases made
const DEEPEST_FOLDER = 4;

export const isNotebook = (path) => /\.ipynb$/i.test(path);
export const mayBeLive = (path) => isNotebook(path) && !BACKUP.test(path) && !/(^|\/)\./.test(path);
export const nameOf = (path) => path.split("/").at(-1);
export const folderOf = (path) => path.split("/").slice(0, -1).join("/");
export const stemOf = (path) => nameOf(path).replace(/\.ipynb$/i, "");
export const lessonOf = (notebook) => notebook?.metadata?.snake_lessons?.lesson;

export function nullIfMissing(error) {
  if (error.response?.status === 404) return null;
  throw error;
}

export class Files {
  // `contents` is JupyterLab's, without the guards. Outside a course's own folder there is no history.
  constructor(contents, isStudents) {
    Object.assign(this, { contents, isStudents, history: new History(this, isStudents) });
  }

  // Null if there is no such file or folder.
  about(path, content = false) {
    return this.contents.get(path, { content }).catch(nullIfMissing);
  }

  async list(folder) {
    return (await this.about(folder, true))?.content ?? [];
  }

  async readText(path) {
    const get = (format) => this.contents.get(path, { type: "file", format, content: true });
    try {
      return (await get("text").catch(nullIfMissing))?.content;
    } catch (error) {
      if (error.response?.status !== 400) throw error;
      const bytes = Uint8Array.from(atob((await get("base64")).content), (each) => each.charCodeAt(0));
      return new TextDecoder(bytes[0] === 0xff ? "utf-16" : "utf-8").decode(bytes); // as Notepad may save it
    }
  }

  // The notebook; or the file's text, if it is damaged; or nothing, if it has gone.
  async read(path) {
    const text = await this.readText(path);
    try {
      const notebook = JSON.parse(text.replace(/^\uFEFF/, ""));
      return { ...notebook, cells: notebook.cells.map((cell) => ({ ...cell, source: [cell.source].flat().join("") })) };
    } catch {
      return text;
    }
  }

  writeText(path, content) {
    return this.contents.save(path, { type: "file", format: "text", content });
  }

  async makeFolder(folder) {
    if (!folder || (await this.about(folder))) return;
    await this.makeFolder(folderOf(folder));
    await this.contents.save(folder, { type: "directory", format: "json" });
  }

  async notebooksIn(folder, depth = 0) {
    const found = (await this.list(folder)).filter(({ name }) => !name.startsWith("."));
    const isInstalled = depth && found.some(({ name }) => ["pyvenv.cfg", "pyproject.toml"].includes(name));
    const folders = found.filter(({ type }) => type === "directory" && depth < DEEPEST_FOLDER);
    if (isInstalled) return [];
    const below = await Promise.all(folders.map(({ path }) => this.notebooksIn(path, depth + 1)));
    return [...found.filter(({ path, type }) => type !== "directory" && isNotebook(path)), ...below.flat()];
  }

  async liveNotebook(lesson) {
    const found = this.isStudents ? (await this.notebooksIn("")).filter(({ path }) => mayBeLive(path)) : [];
    const rank = (file) => (file.path === `${lesson}.ipynb` ? Infinity : Date.parse(file.last_modified));
    for (const { path } of found.sort((one, other) => rank(other) - rank(one))) {
      const notebook = await this.read(path);
      if (notebook?.cells && (lessonOf(notebook) ?? path.replace(/\.ipynb$/, "")) === lesson) return path;
    }
  }

  async freeName(lesson, number = 0) {
    const path = `${lesson}${["", " (new version)"][number] ?? ` (new version ${number})`}.ipynb`;
    return (await this.about(path)) ? this.freeName(lesson, number + 1) : path;
  }

  // Puts a deleted lesson back from the history. Returns its path, if there was anything to put.
  async recover(lesson, path) {
    const version = await this.history.lastSaved(lesson);
    return version && (await this.writeText(path ?? (await this.freeName(lesson)), await this.readText(version))).path;
  }

  async find(lesson) {
    return (await this.liveNotebook(lesson)) ?? this.recover(lesson);
  }

  // Where a link to a notebook leads, after any rename or delete. Nothing, if it leads nowhere.
  async follow(path) {
    const found = isNotebook(path) ? await this.read(path) : {};
    if (found === undefined) return this.find(stemOf(path));
    return (typeof found === "string" && (await this.liveNotebook(stemOf(path)))) || path; // it may be damaged
  }

  // Keeps a file that is about to be replaced or removed. Returns its lesson, if it is one.
  async keep(path, reason) {
    const content = isNotebook(path) && (await this.read(path));
    if (content) await this.history.keep(lessonOf(content) ?? stemOf(path), content, reason);
    return lessonOf(content);
  }

  // JupyterLite would write over a file that has the new name.
  async rename(path, newPath, refusal) {
    if (path !== newPath && (await this.list(folderOf(newPath))).some(({ name }) => name === nameOf(newPath))) {
      throw new Error(refusal);
    }
    await this.keep(path, "rename");
    return this.contents.rename(path, newPath);
  }

  // Returns the lessons among what has gone.
  async delete(path) {
    const isFolder = (await this.about(path))?.type === "directory";
    const lessons = [];
    for (const each of isFolder ? await this.notebooksIn(path) : [{ path }]) lessons.push(await this.keep(each.path, "delete"));
    await this.contents.delete(path);
    return lessons.filter(Boolean);
  }
}
