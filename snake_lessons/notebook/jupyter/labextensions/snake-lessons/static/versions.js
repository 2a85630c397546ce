// Earlier versions: a list in which each opens to show the student's cells. The kernel reads them.

import { askKernel, dialogFor, report, rewrite } from "./buttons.js";
import { saveEverything } from "./keeping/saving.js";
import { element } from "./outputs.js";
import { WORDS } from "./words.js";

const TIME = { weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };

function addVersion(list, { name, time, summary, work }, bringBack) {
  const row = element(list, "details");
  const heading = element(row, "summary");
  element(heading, "b", new Date(time).toLocaleString(document.documentElement.lang || undefined, TIME));
  element(heading, "span", summary);
  element(row, "button", WORDS.bring_back, { onclick: () => bringBack({ name }) });
  for (const { place, names, source } of work) {
    const title = element(row, "div", "", { className: "snake-cell-title" });
    element(title, "b", names.join(", ") || WORDS.own_cell);
    element(title, "button", names.length ? WORDS.take_answer : WORDS.take_cell, { onclick: () => bringBack({ name, place }) });
    element(row, "pre", source);
  }
}

export async function showVersions(lab, panel, _, first) {
  const { dialog, node } = dialogFor(lab, panel, WORDS.versions);
  async function list(lesson) {
    const { versions, titles, lines } = await askKernel(panel, "versions", JSON.stringify({ lesson }));
    const bringBack = (what) => {
      dialog.resolve();
      report(lab, panel, WORDS.versions, () => rewrite(lab, panel, "versions", JSON.stringify({ lesson, ...what })));
    };
    node.replaceChildren();
    if (!versions) return element(node, "p", lines.join("\n"));
    const choice = element(node, "select", "", { ariaLabel: WORDS.notebook, onchange: () => list(choice.value) });
    for (const [value, title] of Object.entries(titles)) element(choice, "option", title, { value, selected: value === lesson });
    element(node, "p", versions.length ? WORDS.about_versions : WORDS.no_versions);
    const rows = element(node, "div", "", { className: "snake-versions" });
    for (const version of versions) addVersion(rows, version, bringBack);
    choice.focus();
  }
  await saveEverything(lab.app);
  await list(first).catch(() => node.replaceChildren(WORDS.no_python));
}
