// JupyterLab asks an extension for `init` and `get`. Giving them by hand spares a build step.
(() => {
  const here = document.currentScript.src;
  let shared;

  async function library(name) {
    const [offer] = Object.values(shared[name]);
    return (await offer.get())();
  }

  async function activate(app) {
    const style = Object.assign(document.createElement("link"), { rel: "stylesheet" });
    style.href = new URL("lesson.css", here);
    document.head.append(style);
    const [{ guide }, ...libraries] = await Promise.all([
      import(new URL("lesson.js", here)),
      ...["@jupyterlab/apputils", "@jupyterlab/notebook", "@lumino/widgets"].map(library),
    ]);
    await guide({ app, ...Object.assign({}, ...libraries) });
  }

  (window._JUPYTERLAB ??= {})["snake-lessons"] = {
    init: (scope) => (shared = scope),
    get: async () => () => ({ id: "snake-lessons:guide", autoStart: true, activate }),
  };
})();
