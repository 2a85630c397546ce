// The page's end of its line to each kernel. `notebook/static/link.js`, in the kit, is the other.

import { presses } from "../buttons.js";
import { FOLDER as HISTORY } from "../keeping/history.js";
import { WORDS } from "../words.js";

const STUCK_MS = 4000;

export function serveKernels({ app }, folder) {
  const channel = new BroadcastChannel(`snake-lessons ${snakeSite.page}`);
  const running = new Map(); // for each connection, an address that is withdrawn when ■ is pressed
  const withHistory = new Set(); // the connections that have it. It is large, and only the buttons need it
  const kernelOf = (panel) => panel.sessionContext?.session?.kernel;
  const panelOf = (session) => [...app.shell.widgets("main")].find((panel) => kernelOf(panel)?.clientId === session);

  function restart(panel, text) {
    panel.sessionContext.restartKernel().then(() => panel.snakeNotice?.offerRunAll(text));
  }

  function hearTheStopButton(panel, session) {
    const kernel = kernelOf(panel);
    const interrupt = kernel.interrupt.bind(kernel);
    kernel.interrupt = () => {
      const address = running.get(session);
      URL.revokeObjectURL(address);
      // One long call into C, such as 10 ** 10 ** 10, may never look.
      const isStuck = () => kernel.status === "busy" && running.get(session) === address;
      const offer = [WORDS.restart, () => restart(panel, WORDS.restarted)];
      setTimeout(() => isStuck() && panel.snakeNotice?.say(WORDS.does_not_stop, ...offer), STUCK_MS);
      return interrupt();
    };
  }

  const answers = {
    async news(session, seen) {
      const [panel, now] = [panelOf(session), folder.journal.length];
      if (panel && !running.has(session)) hearTheStopButton(panel, session);
      URL.revokeObjectURL(running.get(session));
      running.set(session, URL.createObjectURL(new Blob()));
      const paths = seen === null ? [""] : folder.journal.slice(seen);
      if (seen === null) withHistory.delete(session);
      if (presses.size && !withHistory.has(session)) withHistory.add(session), paths.push(HISTORY);
      return {
        until_stopped: running.get(session),
        notebook: panel?.context?.path ?? "",
        takes_input: Boolean(navigator.serviceWorker?.controller),
        seen: now,
        files: await folder.read(paths, (path) => withHistory.has(session) || !path.startsWith(HISTORY)),
      };
    },

    // Returns those that were kept. What was removed comes last, and stays if its copy failed.
    async keep(session, changes) {
      const kept = [];
      for (const [path, base64] of changes) {
        try {
          await folder.write(path, base64);
        } catch {
          panelOf(session)?.snakeNotice?.say(WORDS.not_kept.replace("{name}", path));
          break;
        }
        kept.push(path);
      }
      return kept;
    },
  };

  channel.onmessage = async ({ data: { from, session, kind, text } }) => {
    if (kind === "died") return panelOf(session) && restart(panelOf(session), WORDS.died);
    channel.postMessage({ to: from, text: JSON.stringify(await answers[kind](session, JSON.parse(text))) });
  };
}
