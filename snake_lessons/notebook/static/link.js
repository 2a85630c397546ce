// The kernel's end of its line to the page. `site/kernels.js`, in the extension, is the other.
(pyodide) => {
  const channel = new BroadcastChannel(`snake-lessons ${self.name}`);
  const me = Math.random();
  let answer, session;
  channel.onmessage = ({ data }) => data.to === me && answer(data.text);
  // Such as a stack that overflows. No Python can run after it.
  const die = (pyodide._api.on_fatal = () => channel.postMessage({ session, kind: "died" }));
  // JupyterLite sends a cell's error last of all, but the kit's help belongs under it.
  const post = self.postMessage.bind(self);
  let held = null;
  self.postMessage = (message, ...rest) => {
    const type = message?._kernelMessage?.type;
    if (held && type === "display_data") return held.push(message);
    post(message, ...rest);
    if (type !== "execute_error") return;
    held?.forEach((each) => post(each));
    held = null;
  };
  // Past 2 GB, Python hangs or prints nonsense. With a limit, one huge list fails and leaves room.
  const [MOST_MEGABYTES, FULL_MEGABYTES] = [1800, 1300];
  const python = pyodide._module;
  python._malloc_set_footprint_limit(MOST_MEGABYTES * 2 ** 20);
  const statistics = python._malloc(40); // a struct mallinfo, whose eighth number is the bytes in use
  // Counting takes time, so it is not done while the whole heap is smaller than `least`.
  function megabytesInUse(least) {
    if (python.HEAPU8.length < least * 2 ** 20) return 0;
    python._mallinfo(statistics);
    return python.HEAPU32[statistics / 4 + 7] / 2 ** 20;
  }
  return {
    megabytesInUse,
    restartIfFull: () => megabytesInUse(FULL_MEGABYTES) > FULL_MEGABYTES && die(),
    holdUntilTheError: () => (held ??= []),
    ask(asker, kind, text) {
      session = asker;
      channel.postMessage({ from: me, session, kind, text });
      return new Promise((resolve) => (answer = resolve));
    },
    // A busy kernel hears no message. But it can see that the page has withdrawn an address.
    isWithdrawn(address) {
      const request = new XMLHttpRequest();
      request.open("GET", address, false);
      try {
        request.send();
      } catch {
        return true;
      }
      return false;
    },
  };
};
