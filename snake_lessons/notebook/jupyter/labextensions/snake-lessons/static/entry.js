// JupyterLab asks an extension for `init` and `get`. Giving them by hand spares a build step.
(() => {
  const here = document.currentScript.src;
  const config = JSON.parse(document.getElementById("jupyter-config-data").textContent);
  const server = JSON.parse(config.snakeServer ?? null); // from lab.py
  let shared;

  async function library(name) {
    const [offer] = Object.values(shared[name]);
    return (await offer.get())();
  }

  async function load(app) {
    const [module, ...libraries] = await Promise.all([
      import(new URL("lesson.js", here)),
      ...["@jupyterlab/apputils", "@jupyterlab/notebook", "@lumino/widgets"].map(library),
    ]);
    return { ...module, lab: { app, server, ...Object.assign({}, ...libraries) } };
  }

  async function activate(app) {
    const style = Object.assign(document.createElement("link"), { rel: "stylesheet" });
    style.href = new URL("lesson.css", here);
    document.head.append(style);
    const { guide, lab } = await load(app);
    await guide(lab);
  }

  // A hub has its own answer to a lost connection.
  async function plugins() {
    const guide = { id: "snake-lessons:guide", autoStart: true, activate };
    if (!server?.again) return guide;
    const { IConnectionLost } = await library("@jupyterlab/application");
    const answer = (app) => load(app).then(({ whenStopped, lab }) => whenStopped(lab, server.again));
    return [guide, { id: "snake-lessons:stopped", provides: IConnectionLost, activate: answer }];
  }

  (window._JUPYTERLAB ??= {})["snake-lessons"] = {
    init: (scope) => (shared = scope),
    get: () => plugins().then((found) => () => ({ __esModule: true, default: found })),
  };
})();
