// Leads the student to what matters: a verdict's first line, the first trouble, the way back in.

import { makeNotice } from "./notice.js";
import { defines, factsOf, outputsOf } from "./outputs.js";
import { Scroller } from "./scrolling.js";
import { WORDS } from "./words.js";

const isError = (output) => output.type === "error";
const isTrouble = (output) => isError(output) || ["failed", "needs_review"].includes(factsOf(output).status);
const isUnbegun = (output) => factsOf(output).status === "not_attempted";
const isWorthSeeing = (output) => isError(output) || output.metadata?.snake_lessons;
const first = (cells, test) => cells.find((cell) => outputsOf(cell).some(test));
const boxOf = (widget) => widget.node.getBoundingClientRect();

// What to show of a cell's output. An error is read from its end, and all else from its start.
// The cell `above` is shown as well, if it fits.
const outputSpan = (cell, above) => (room) => {
  const outputs = outputsOf(cell);
  const start = [isTrouble, isWorthSeeing].map((test) => outputs.findIndex(test)).find((index) => index >= 0);
  const [{ top }, { bottom }] = [cell.outputArea.widgets[start] ?? cell, cell].map(boxOf);
  if (above && bottom - boxOf(above).top < room) return { top: boxOf(above).top, bottom };
  return { top: outputs.some(isError) ? Math.max(top, bottom - room) : top, bottom };
};

// An exercise's cell, with as much as fits of the task above it.
const taskSpan = (cell) => (room) => {
  const { top, bottom } = boxOf(cell);
  return { top: Math.min(top, bottom - room), bottom };
};

export function lead(lab, panel, hasItsWords) {
  const { app, NotebookActions } = lab;
  const notebook = panel.content;
  const say = makeNotice(lab, "snake-notice", (bar) => panel.contentHeader.addWidget(bar));
  const scroller = new Scroller(panel);
  let hadBeenRun = false; // when it was last saved, or Run All was offered
  let batch = null; // the cells that were last sent off together, until they have run

  function goToOutput(cell, test) {
    const { exercise } = factsOf(outputsOf(cell).find(test));
    const earlier = notebook.widgets.slice(0, notebook.widgets.indexOf(cell));
    const answer = (exercise && earlier.findLast((each) => defines(each, exercise))) || cell;
    scroller.goTo(answer, test === isUnbegun ? taskSpan(answer) : outputSpan(cell, answer));
  }

  function goToError(cell) {
    say(WORDS.at_an_error);
    goToOutput(cell, isError);
  }

  function afterRunAll(cells, hasMovedOn) {
    const [error, trouble, unbegun] = [isError, isTrouble, isUnbegun].map((test) => first(cells, test));
    const offer = error ? [WORDS.show_the_error, () => goToError(error)] : [];
    if (hasMovedOn) {
      if (error) say(WORDS.error_elsewhere, ...offer);
    } else if (error && error === trouble) {
      goToError(error);
    } else if (trouble) {
      say(error ? WORDS.at_a_failure_before_an_error : WORDS.at_a_failure, ...offer);
      goToOutput(trouble, isTrouble);
    } else if (unbegun) {
      say(WORDS.at_the_next_exercise);
      goToOutput(unbegun, isUnbegun);
    }
  }

  function onScheduled(_, { notebook: owner, cell }) {
    if (owner !== notebook || cell.model.type !== "code") return;
    say("");
    if (!batch?.isOpen || batch.moves !== scroller.moves) {
      const opened = (batch = { cells: [], moves: ++scroller.moves, isOpen: true });
      setTimeout(() => (opened.isOpen = false));
    }
    batch.cells.push(cell);
    // A screen reader announces what arrives in a region that is live. Run All would say too much.
    const isOneCheck = batch.cells.length === 1 && /\bcheck\(/.test(cell.model.sharedModel.source);
    for (const each of batch.cells) each.outputArea.node.ariaLive = isOneCheck ? "polite" : null;
  }

  function onExecuted(_, { notebook: owner, cell, success }) {
    if (owner !== notebook || !batch?.cells.includes(cell) || (success && cell !== batch.cells.at(-1))) return;
    const [cells, hasMovedOn] = [batch.cells, batch.moves !== scroller.moves];
    batch = null;
    if (cells.length > 1) afterRunAll(cells, hasMovedOn);
    else if (!hasMovedOn && first(cells, isWorthSeeing)) scroller.keepInView(cell, outputSpan(cell));
  }

  const hasBeenRun = () => panel.hasClass("snake-lesson") && notebook.widgets.some(({ model }) => model.executionCount);

  function offerRunAll(text) {
    hadBeenRun = hasBeenRun();
    say(text, WORDS.run_all, () => {
      app.shell.activateById(panel.id);
      app.commands.execute("notebook:run-all-cells");
    });
  }

  async function greet() {
    await Promise.all([hasItsWords, panel.sessionContext.ready]);
    if (!hasBeenRun()) return;
    const reply = await panel.sessionContext.session?.kernel?.requestExecute({ code: "", silent: true, store_history: false }).done;
    if (!batch && reply?.content.execution_count === 0) offerRunAll(WORDS.welcome_back);
  }

  panel.snakeNotice = { say, offerRunAll };
  NotebookActions.executionScheduled.connect(onScheduled, panel);
  NotebookActions.executed.connect(onExecuted, panel);
  panel.context.fileChanged.connect(() => {
    if (hadBeenRun && !hasBeenRun()) say(""); // as after a reset
    hadBeenRun = hasBeenRun();
  }, panel);
  panel.sessionContext.statusChanged.connect((_, status) => {
    if (status.endsWith("restarting") && hasBeenRun()) offerRunAll(WORDS.restarted);
  }, panel);
  greet();
}
