// An open notebook and its file, kept in step. A save first takes up whatever else has been saved.

import { lessonOf, stemOf } from "./files.js";
import { areSame, merged, withIdsOf } from "./merging.js";

export class Tab {
  // `page` is the notebook on the screen: see `saving.js`.
  constructor(files, page) {
    Object.assign(this, { files, page });
    this.loaded();
  }

  loaded() {
    this.base = this.page.read(); // the file, as this tab last read or wrote it
  }

  get lesson() {
    return lessonOf(this.base) ?? stemOf(this.page.path());
  }

  get hasUnsavedWork() {
    return !areSame(this.page.read().cells, this.base.cells);
  }

  // Follows a rename or a delete that was made somewhere else. Another lesson may even have the old name now.
  async #readFile() {
    const [{ files, page }, lesson] = [this, lessonOf(this.base)];
    const found = await files.read(page.path());
    if (!lesson || (found !== undefined && (lessonOf(found) ?? lesson) === lesson)) return found;
    const live = await files.find(lesson);
    if (live || found) page.moveTo(live ?? (await files.freeName(lesson)));
    return live && files.read(live);
  }

  // Returns the ids of any notes about two versions, or nothing if the file was as it had been.
  async takeUp() {
    const { page, lesson, files: { history } } = this;
    const file = await this.#readFile();
    if (file && !file.cells) await history.keep(lesson, file, "damaged");
    if (!file?.cells || areSame(file.cells, this.base.cells)) return;
    // The merge loses nothing by itself, so a full disk must not stop it.
    for (const side of this.hasUnsavedWork ? [file, page.read()] : [page.read()]) {
      await history.keep(lesson, side, "merge").catch(console.warn);
    }
    // From here on, no key can come between the reading of the page and the showing.
    const [base, mine] = [this.base.cells, page.read().cells];
    const theirs = withIdsOf([...base, ...mine], file.cells);
    const { cells, notes } = merged({ base, mine, theirs, note: page.note(), inUse: page.cellInUse() });
    page.show(cells, file.metadata?.snake_lessons, !areSame(cells, theirs));
    this.base = { ...file, cells: theirs, metadata: page.read().metadata };
    return notes;
  }

  // Returns the server's reply, any notes from `takeUp`, and whether anything had been typed.
  async save() {
    const notes = await this.takeUp();
    const [notebook, { base, files }] = [this.page.read(), this];
    const reply = await files.contents.save(this.page.path(), { type: "notebook", format: "json", content: this.page.toFile() });
    this.base = notebook;
    const isWork = !areSame(notebook.cells, base.cells);
    if (isWork) await files.history.keepWork(this.lesson, notebook).catch(console.warn);
    return { reply, notes, isWork };
  }
}
