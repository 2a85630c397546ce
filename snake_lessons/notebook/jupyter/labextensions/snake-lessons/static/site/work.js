// Download my work, Restore work, and the update of a lesson that an older site gave.

import { report, rewrite } from "../buttons.js";
import { mayBeLive } from "../keeping/files.js";
import { openContexts, saveEverything } from "../keeping/saving.js";
import { WORDS } from "../words.js";
import { bytesOf } from "./folder.js";
import { zipOf } from "./zip.js";

const ZIP_NAME = "my-snake.zip";
const HANDED_IN = /^snake-submission( \(earlier[ \d]*\))?\.zip$/; // a grader would find it, and mark older work
const LARGEST_ZIP = 200 * 2 ** 20;
const PATIENCE_MS = 2000; // for a save, which must not stand in the way of a download

export async function download({ app, files: { history }, folder, onDownload }) {
  await Promise.race([saveEverything(app), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  history.seal(); // so that a restore can tell that this zip is the older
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
  onDownload();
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
    const upload = `${file.name}/${reader.result?.split(",")[1] ?? ""}`;
    await report(lab, panel, WORDS.restore, () => rewrite(lab, panel, "restore", upload));
  };
  document.body.appendChild(picker).click();
}

export async function updateIfOld(lab, panel) {
  const { lesson, fingerprint, format } = panel.model.getMetadata("snake_lessons");
  const latest = snakeSite.fingerprints[lesson];
  if (!mayBeLive(panel.context.path) || !latest || latest === fingerprint || format !== 1) return;
  await report(lab, panel, WORDS.update, () => rewrite(lab, panel, "update", lesson));
}
