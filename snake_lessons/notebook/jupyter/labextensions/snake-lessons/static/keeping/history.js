// The page's side of the history. `notebook/history.py` describes the format, and reads it.

export const FOLDER = ".snake-history";
const MOST_VERSIONS = 20; // for each reason
const WORK_MS = 10 * 60_000; // of ordinary work, between two versions
const NAME = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d\.\d{3})\d*Z (\w+)\.ipynb$/;
const WERE_LIVE = ["work", "delete", "rename"];

export const placeOf = (lesson) => `${FOLDER}/v1/${lesson.replace(/^\.|[/\\:*?"<>|]/g, "_")}`;
const nameOf = (time, reason) => `${new Date(time).toISOString().replace(/[-:]/g, "").replace("Z", "000Z")} ${reason}.ipynb`;
const linesIn = ({ cells }) => cells.flatMap(({ source }) => source.split("\n").filter((line) => line.trim())).length;
const withoutResults = (cell) => (cell.cell_type === "code" ? { ...cell, outputs: [], execution_count: null } : cell);

export class History {
  #latest = new Map(); // for each lesson, the version of ordinary work that each save replaces

  constructor(files, isOn) {
    Object.assign(this, { files, isOn });
  }

  // Oldest first.
  async versionsOf(lesson) {
    const found = this.isOn ? await this.files.list(placeOf(lesson)) : [];
    return found
      .filter(({ name }) => NAME.test(name))
      .map(({ name, path }) => ({ path, time: Date.parse(name.replace(NAME, "$1-$2-$3T$4:$5:$6Z")), reason: name.match(NAME)[7] }))
      .sort((one, other) => one.time - other.time);
  }

  async lastSaved(lesson) {
    return (await this.versionsOf(lesson)).findLast(({ reason }) => WERE_LIVE.includes(reason))?.path;
  }

  // `content` is a notebook, or the text of a file that cannot be read as one.
  async keep(lesson, content, reason) {
    if (!this.isOn) return;
    this.#latest.delete(lesson);
    const versions = await this.versionsOf(lesson);
    const alike = versions.filter((version) => version.reason === reason);
    const time = Math.max(Date.now(), ...versions.map((version) => version.time + 1));
    if (!versions.length) await this.files.makeFolder(placeOf(lesson));
    return this.#write(lesson, content, reason, time, alike.at(-MOST_VERSIONS)?.path);
  }

  // The last save is always in the history too. It stays there if the next has lost lines.
  async keepWork(lesson, notebook) {
    const [last, lines] = [this.#latest.get(lesson), linesIn(notebook)];
    const goesOn = last && Date.now() - last.begun < WORK_MS && lines >= last.lines - 1;
    const time = Math.max(Date.now(), (last?.time ?? 0) + 1);
    const kept = await (goesOn ? this.#write(lesson, notebook, "work", time, last.path) : this.keep(lesson, notebook, "work"));
    if (kept) this.#latest.set(lesson, { ...kept, lines, begun: goesOn ? last.begun : Date.now() });
  }

  // No later save replaces the versions that there are now.
  seal() {
    this.#latest.clear();
  }

  // A spare version is written over, since a deleted one would pile up in the computer's bin.
  async #write(lesson, content, reason, time, spare) {
    const path = `${placeOf(lesson)}/${nameOf(time, reason)}`;
    const text = content.cells ? JSON.stringify({ ...content, cells: content.cells.map(withoutResults) }, null, 1) : content;
    await this.files.writeText(spare ?? path, text);
    if (spare) await this.files.contents.rename(spare, path);
    return { path, time };
  }
}
