// Runs before JupyterLite: warns if work cannot be kept, and puts the newest cache in charge.

const FINGERPRINTS = {{ fingerprints | tojson }};
const OWN_LESSONS = {{ own_lessons | tojson }};

{% include "storage.js" %}

const PATIENCE_MS = 5000; // for a network that is down, or a browser that never answers

const soon = (promise, ms = PATIENCE_MS) => Promise.race([promise, new Promise((resolve) => setTimeout(resolve, ms))]);
const next = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));

function canKeepWork() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("snake-lessons trial");
    request.onerror = reject;
    request.onupgradeneeded = () => request.result.createObjectStore("trial");
    request.onsuccess = () => {
      const writing = request.result.transaction("trial", "readwrite");
      writing.objectStore("trial").put(new Uint8Array(1000), "trial");
      Object.assign(writing, { oncomplete: () => resolve(true), onabort: reject });
      request.result.close();
    };
  }).catch(() => false);
}

// Resolves when the button is pressed. With no button, that is never.
function warn(text, label) {
  const box = document.body.appendChild(Object.assign(document.createElement("div"), { role: "alert" }));
  box.style = "max-width: 36em; margin: 15vh auto; padding: 0 1em; font: 18px/1.5 system-ui, sans-serif";
  box.appendChild(document.createElement("p")).textContent = text;
  const button = Object.assign(document.createElement("button"), { textContent: label, style: "font: inherit" });
  if (label) box.append(button);
  return next(button, "click").then(() => box.remove());
}

// Returns whether this page came from an older build.
async function useTheCache({ serviceWorker }) {
  const address = new URL("service-worker.js?enableCache=false", import.meta.url).href; // as JupyterLite has it
  localStorage.setItem(`${address}-version`, {{ lite_version | tojson }}); // or it unregisters the worker
  const before = serviceWorker.controller;
  const registration = await serviceWorker.register(address);
  if (before) await soon(registration.update().catch(() => {}));
  const newest = registration.installing ?? registration.waiting ?? registration.active;
  while (!["activated", "redundant"].includes(newest.state)) await next(newest, "statechange");
  if (!serviceWorker.controller && registration.active) {
    registration.active.postMessage("claim"); // as after Shift+Reload
    await soon(next(serviceWorker, "controllerchange"));
  }
  return before && newest !== before && newest.state === "activated";
}

export async function prepare() {
  if (!document.body) await next(document, "DOMContentLoaded");
  if (!window.WebAssembly) await warn({{ say("browser_too_old") | tojson }});
  const isKept = await canKeepWork();
  if (!isKept) await warn({{ say("work_cannot_be_kept") | tojson }}, {{ say("go_on_anyway") | tojson }});
  if (await soon(useTheCache(navigator).catch(() => false), 6 * PATIENCE_MS)) {
    location.reload();
    await new Promise(() => {});
  }
  const page = String(Math.random());
  const looked = new Date().toISOString();
  // If the work cannot be carried over now, it is used where it is.
  const asItIs = () => ({ database: isKept && localStorage.getItem(`${OWN} looked`) ? OWN : SHARED, strays: [] });
  const storage = await openStorage().catch(asItIs);
  window.snakeSite = { page, isKept, fingerprints: FINGERPRINTS, home: OWN, looked, ...storage };
  // By its name, a kernel knows which tab is its own.
  window.Worker = class extends Worker {
    constructor(script, options) {
      super(script, { ...options, name: page });
    }
  };
}
