// A browser may clear a site's storage: Safari does after seven days without a visit.

import { makeNotice } from "../notice.js";
import { WORDS } from "../words.js";
import { download } from "./work.js";

// At the first work of each visit, asks the browser to keep it. Until it agrees, a line at the foot
// of the page offers the download: no page can tell when a sitting ends, so it is there throughout.
export function keepWorkLasting(lab) {
  const say = makeNotice(lab, "snake-lasting", (bar) => lab.app.shell.add(Object.assign(bar, { id: "snake-lasting" }), "bottom"));
  let [wasAsked, isGranted, isOffered, hasBeenDismissed, hasNewWork] = Array(5).fill(false);

  function offer() {
    if (isGranted || isOffered || !hasNewWork) return;
    isOffered = true;
    say(WORDS.download_before_leaving, WORDS.download_work, () => download(lab), () => (hasBeenDismissed = true));
  }

  lab.onWork = async () => {
    hasNewWork = true;
    if (!wasAsked) {
      wasAsked = true;
      isGranted = await navigator.storage?.persisted?.();
      if (!isGranted) navigator.storage?.persist?.().then((answer) => (isGranted = answer) && say("")); // Firefox waits for the student
    }
    offer();
  };
  lab.onDownload = () => {
    [isOffered, hasNewWork] = [false, false];
    say("");
  };
  // Once it has been dismissed, it comes back when the student turns away from the page.
  document.addEventListener("visibilitychange", () => {
    if (hasBeenDismissed) [isOffered, hasBeenDismissed] = [false, false];
    offer();
  });
}
