// Each site keeps its work in a database of its own. At a first visit, that is filled from what the
// browser has for this host: from the second release, whose sites shared one, or from another address.

const HOME = new URL("./", import.meta.url).pathname;
const [SHARED, OWN] = ["snake-lessons", `snake-lessons ${HOME}`];
const VISITED = "JupyterLite Storage - "; // its settings, of which each address has always had its own

const result = (request) =>
  new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }));

async function filesIn(name) {
  const database = await result(indexedDB.open(name));
  const hasFiles = database.objectStoreNames.contains("files");
  const files = hasFiles ? await result(database.transaction("files").objectStore("files").getAll()) : [];
  database.close();
  return files.map((file) => ({ file, database: name, notebook: notebookIn(file) }));
}

function notebookIn({ path, format, content }) {
  if (!path.endsWith(".ipynb") || path.startsWith(".")) return null;
  const decoded = () => new TextDecoder().decode(Uint8Array.from(atob(content), (each) => each.charCodeAt(0)));
  try {
    return format === "json" ? content : JSON.parse(format === "text" ? content : decoded());
  } catch {
    return null;
  }
}

const stampOf = ({ notebook }) => notebook?.metadata?.snake_lessons ?? {};

// A teacher's own lesson is this course's if it is the very one given here, or no other site can have stored it.
// Its declaration does not count, since another version of the kit writes that differently.
function isForeign(found, names) {
  const { declaration, lesson, cells = [] } = stampOf(found);
  const text = cells.map(({ id, source }) => (id === "declaration" ? "" : source)).join("");
  const isOnlySite = names.filter((name) => name.startsWith(VISITED)).join() === VISITED + HOME;
  return declaration && OWN_LESSONS[lesson] !== text && !(found.database === SHARED && isOnlySite);
}

// All of the database that was used last, and what the others add to it, less other courses' lessons.
function filesToCarry(all, foreign) {
  const last = localStorage.getItem("snake-lessons database") ?? SHARED;
  const namesIn = (found) => stampOf(found).declaration.exercises.map(({ name }) => name);
  const isOfAForeign = ({ file: { path }, database }) =>
    foreign.some((found) => {
      const saved = namesIn(found).flatMap((name) => [`my_code/${name}.py`, `.progress/${name}.json`]);
      const isVersion = `${path}/`.startsWith(`.snake-history/v1/${stampOf(found).lesson}/`);
      return found.database === database && (path === found.file.path || isVersion || saved.includes(path));
    });
  const wanted = all.filter((found) => found.database === last || !found.notebook || stampOf(found).declaration);
  const oldestFirst = wanted.sort((one, other) => Date.parse(one.file.last_modified) - Date.parse(other.file.last_modified));
  return oldestFirst.filter((found) => !isOfAForeign(found)).map(({ file }) => file);
}

// Returns the database to use, and the notebooks that belong in the history and not in the folder.
async function openStorage() {
  const names = (await indexedDB.databases()).map(({ name }) => name);
  if (names.includes(OWN)) {
    // A tab that was left open on the older site has gone on saving in the shared database.
    const since = localStorage.getItem(`${OWN} looked`);
    const shared = names.includes(SHARED) ? await filesIn(SHARED) : [];
    return { database: OWN, strays: shared.filter(({ file, notebook }) => notebook && !(file.last_modified <= since)) };
  }
  const sources = names.filter((name) => name === SHARED || name.startsWith(`${SHARED} /`));
  const all = (await Promise.all(sources.map(filesIn))).flat();
  const foreign = all.filter((found) => isForeign(found, names));
  const request = indexedDB.open(OWN);
  // In the one transaction that makes it, so that it is filled whole or not at all.
  request.onupgradeneeded = () => {
    const store = request.result.createObjectStore("files");
    for (const file of filesToCarry(all, foreign)) store.put(file, file.path);
  };
  (await result(request)).close();
  return { database: OWN, strays: foreign.filter((found) => found.database === SHARED || stampOf(found).lesson in FINGERPRINTS) };
}
