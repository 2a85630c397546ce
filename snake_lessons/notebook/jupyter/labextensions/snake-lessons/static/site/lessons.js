// JupyterLite shows the site's own clean lesson wherever the browser has no file of that name.
// So a renamed or deleted lesson would come back blank. Here it is hidden, or gets its work back.

import { isNotebook, lessonOf, mayBeLive, stemOf } from "../keeping/files.js";
import { intercept } from "../keeping/guards.js";
import { placeOf } from "../keeping/history.js";

export function followLessons({ app, files }) {
  const { contents } = app.serviceManager;
  const get = contents.get.bind(contents);
  const given = Object.keys(snakeSite.fingerprints).map((lesson) => `${lesson}.ipynb`);
  const recovering = new Map();

  function recover(lesson) {
    if (!recovering.has(lesson)) recovering.set(lesson, files.recover(lesson, `${lesson}.ipynb`).finally(() => recovering.delete(lesson)));
    return recovering.get(lesson);
  }

  // Of these lessons' paths, the ones that the student has left for another.
  async function leftAmong(paths) {
    const stored = paths.length ? await (await contents._defaultDrive.storage).keys() : [];
    const missing = paths.filter((path) => !stored.includes(path));
    const others = missing.length ? stored.filter((path) => mayBeLive(path) && !given.includes(path)) : [];
    const elsewhere = (await Promise.all(others.map((path) => files.read(path)))).map(lessonOf);
    const left = missing.filter((path) => elsewhere.includes(stemOf(path)));
    for (const lesson of missing.filter((path) => !left.includes(path)).map(stemOf)) {
      const wasLive = (path) => path.startsWith(`${placeOf(lesson)}/`) && !path.endsWith(" elsewhere.ipynb");
      if (stored.some(wasLive)) await recover(lesson);
    }
    return left;
  }

  contents.get = async (path, options) => {
    const name = contents.localPath(path).replace(/^\//, "");
    const left = await leftAmong(name ? given.filter((each) => each === name) : given);
    if (left.includes(name)) throw Object.assign(new Error(`${name}: Not Found`), { response: { status: 404 } });
    const model = await get(path, options);
    return left.length && model.content ? { ...model, content: model.content.filter((file) => !left.includes(file.name)) } : model;
  };

  // The address names a notebook as it was called when the link was made.
  intercept(app, (name, args, go) => {
    const path = name === "router:tree" && new URLSearchParams(args.search).get("path");
    if (!path || !isNotebook(path)) return;
    const last = snakeSite.isKept && localStorage.getItem(`${snakeSite.home} lesson`);
    const followed = files.follow(path).then(async (found) => found || (last && (await files.find(last))) || files.follow(given[0]));
    return followed.then((found) => go({ ...args, search: `?path=${encodeURIComponent(found)}` }));
  });
}
