// Download my work, Restore work, and the update of a lesson that an older site gave.

import { askKernel, report, saveEverything } from "../buttons.js";
import { inTurn } from "../turns.js";
import { WORDS } from "../words.js";
import { bytesOf } from "./folder.js";
import { zipOf } from "./zip.js";

const ZIP_NAME = "my-snake.zip";
const HANDED_IN = /^snake-submission( \(earlier[ \d]*\))?\.zip$/; // a grader would find it, and mark older work
const LARGEST_ZIP = 200 * 2 ** 20;

const openContexts = (app) => new Set([...app.shell.widgets("main")].map(({ context }) => context).filter(Boolean));

export async function download({ app, folder }) {
  const entries = await folder.read([""]);
  // From the page, so that it holds even what could not be saved.
  for (const { path, model } of openContexts(app)) {
    if (model.dirty) entries[path] = { text: model.toString(), modified: Date.now() / 1000 };
  }
  const files = Object.entries(entries)
    .filter(([path, entry]) => entry?.modified !== undefined && !HANDED_IN.test(path))
    .map(([path, entry]) => ({ path, bytes: bytesOf(entry), date: new Date(entry.modified * 1000) }));
  const href = URL.createObjectURL(zipOf(files));
  Object.assign(document.createElement("a"), { href, download: ZIP_NAME }).click();
}

// Lets Python change notebooks that may be open. They are saved before, and shown anew after.
async function rewrite(lab, panel, title, button, value) {
  const [unsaved] = await saveEverything(lab.app, panel);
  const work = async () => {
    if (unsaved) return { lines: [WORDS.nothing_changed.replace("{name}", unsaved)] };
    const seen = lab.folder.journal.length;
    const result = await askKernel(panel, button, value);
    const changed = lab.folder.journal.slice(seen);
    for (const context of openContexts(lab.app)) if (changed.includes(context.path)) await context.revert();
    return result;
  };
  await inTurn(() => report(lab, panel, title, work, { mustWait: true }));
}

export function restore(lab, panel) {
  const picker = Object.assign(document.createElement("input"), { type: "file", accept: ".zip", hidden: true });
  picker.oncancel = () => picker.remove();
  picker.onchange = async () => {
    const [file] = picker.files;
    picker.remove();
    if (file.size > LARGEST_ZIP) return lab.showErrorMessage(WORDS.restore, WORDS.too_large);
    const reader = new FileReader();
    reader.readAsDataURL(file);
    await new Promise((resolve) => (reader.onloadend = resolve));
    await rewrite(lab, panel, WORDS.restore, "restore", `${file.name}/${reader.result?.split(",")[1] ?? ""}`);
  };
  document.body.appendChild(picker).click();
}

export async function updateIfOld(lab, panel) {
  const { lesson, fingerprint, format } = panel.model.getMetadata("snake_lessons");
  const latest = snakeSite.fingerprints[lesson];
  if (panel.context.path !== `${lesson}.ipynb` || !latest || latest === fingerprint || format !== 1) return;
  await rewrite(lab, panel, WORDS.update, "update", lesson);
}
