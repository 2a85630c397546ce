// The kernel's end of its line to the page. `site/kernels.js`, in the extension, is the other.
(pyodide) => {
  const channel = new BroadcastChannel(`snake-lessons ${self.name}`);
  const me = Math.random();
  let answer, session;
  channel.onmessage = ({ data }) => data.to === me && answer(data.text);
  // Such as a stack that overflows. No Python can run after it.
  pyodide._api.on_fatal = () => channel.postMessage({ session, kind: "died" });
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
  return {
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
