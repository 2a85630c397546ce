// What the extension adds when the course itself has started the server.

import { askKernel, report, startAnotherKernel } from "./buttons.js";
import { intercept } from "./keeping/guards.js";
import { saveEverything } from "./keeping/saving.js";
import { inTurn } from "./keeping/turns.js";
import { element } from "./outputs.js";
import { WORDS } from "./words.js";

export const LANGUAGE_SETTING = "@jupyterlab/translation-extension:plugin";
const CHOOSES_A_LANGUAGE = /^jupyterlab-translation:([a-z]{2,3}(_\w+)?)$/;
const LOOK_MS = 3000;
const USUAL_PORT = "8888";

// Those of a server that has stopped are gone, and JupyterLab would wait for them for ever.
async function restartKernels(app) {
  const { kernels, sessions } = app.serviceManager;
  await Promise.all([kernels.refreshRunning(), sessions.refreshRunning()]);
  for (const { sessionContext, snakeNotice } of app.shell.widgets("main")) {
    if (!snakeNotice || sessionContext.session?.kernel) continue;
    await sessionContext.changeKernel({ name: "python3" });
    snakeNotice.offerRunAll(WORDS.restarted);
  }
}

// JupyterLab's own box speaks of the network, and takes the keyboard. This stays until it is over.
export function whenStopped({ app, Widget }, again) {
  let bar = null;
  async function look() {
    const isBack = await app.serviceManager.contents.get("", { content: false }).catch(() => null);
    if (!isBack) return setTimeout(look, LOOK_MS);
    bar.dispose();
    bar = null;
    await restartKernels(app).catch(console.warn); // first, since a button that waits for one holds up the saves
    await saveEverything(app);
  }
  return async () => {
    if (bar) return;
    bar = new Widget();
    bar.addClass("snake-stopped");
    bar.node.role = "alert";
    element(bar.node, "p", WORDS.course_has_stopped);
    element(bar.node, "pre", again.join("\n") + (location.port === USUAL_PORT ? "" : ` --port ${location.port}`));
    element(bar.node, "p", WORDS.leave_this_open);
    Widget.attach(bar, document.body);
    await look();
  };
}

// The Language menu changes the lessons too, as `start --language` does.
export function changeLanguageFromTheMenu(lab) {
  const { app } = lab;
  async function change(locale, closed) {
    const kernel = await startAnotherKernel(app, closed);
    const [unsaved] = await saveEverything(app);
    if (unsaved) return { lines: [WORDS.nothing_changed.replace("{name}", unsaved)] };
    const result = await inTurn(() => askKernel(null, "language", locale, kernel));
    if (result.failed) return result;
    await app.serviceManager.settings.save(LANGUAGE_SETTING, JSON.stringify({ locale }));
    await Promise.allSettled([kernel.shutdown(), app.serviceManager.sessions.shutdownAll()]); // each speaks the old one
    await saveEverything(app);
    location.reload();
    return { lines: [WORDS.working] };
  }
  intercept(app, (name) => {
    const [, locale] = CHOOSES_A_LANGUAGE.exec(name) ?? [];
    return locale && report(lab, null, WORDS.language, (closed) => change(locale, closed));
  });
}
