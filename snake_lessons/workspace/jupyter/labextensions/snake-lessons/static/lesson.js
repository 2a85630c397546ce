// Does for a lesson what only the page can: it sees the cells, the window and the unsaved changes.
// `lab` holds the app, and the classes of JupyterLab's that are needed.

import { addButtons } from "./buttons.js";
import { lead } from "./leading.js";
import { describeOutputs } from "./outputs.js";

// JupyterLab opens the editor, but the click has put the focus on the cell, so letters are commands.
function editOnDoubleClick(notebook) {
  notebook.node.addEventListener("dblclick", ({ target }) => {
    const cell = notebook.widgets.find(({ node }) => node.contains(target));
    if (cell?.model.type !== "markdown" || cell.rendered || target.closest(".cm-editor")) return;
    notebook.mode = "edit";
    cell.editor.focus();
  });
}

// The notebook would take Enter for itself, so a hint or a link could not be opened without a mouse.
function pressOnEnter(event) {
  const { key, target } = event;
  if (key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!target.matches?.(":is(.jp-OutputArea, .jp-RenderedMarkdown) :is(summary, a[href], button)")) return;
  if (target.closest(".snake-game")) return; // which has its own listener
  event.preventDefault();
  event.stopImmediatePropagation();
  target.click();
}

export function guide(lab) {
  window.addEventListener("keydown", pressOnEnter, true);
  lab.app.docRegistry.addWidgetExtension("Notebook", {
    createNew(panel, context) {
      describeOutputs(panel.content);
      lead(lab, panel);
      context.ready.then(() => {
        const lesson = panel.model.getMetadata("snake_lessons")?.lesson;
        if (!lesson) return;
        panel.addClass("snake-lesson");
        editOnDoubleClick(panel.content);
        addButtons(lab, panel, lesson);
      });
    },
  });
}
