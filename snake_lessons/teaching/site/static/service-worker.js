// Keeps each of the site's files, so that it is fetched once. A browser looks for a change in this
// script at every visit, and a newer build changes the checksums below.

const CHECKSUMS = {{ checksums | tojson }};
const HOME = new URL("./", location.href);
const STORE = `snake-lessons ${HOME.pathname}`;
const BEFORE_US = ["index.html", "lab/index.html", "boot.js"]; // a first visit fetches these itself

const addressOf = (name) => `${new URL(name, HOME)}?v=${CHECKSUMS[name]}`;

async function fetchOnce(name) {
  const cache = await caches.open(STORE).catch(() => null);
  const kept = await cache?.match(addressOf(name));
  if (kept) return kept;
  const fetched = await fetch(addressOf(name), { cache: "no-store" });
  // A plain copy: a page may not come from a redirect, and some hosts redirect index.html.
  const response = new Response(fetched.body, fetched);
  if (fetched.ok) cache?.put(addressOf(name), response.clone()).catch(() => {}); // the disk may be full
  return response;
}

async function forgetOldFiles() {
  const cache = await caches.open(STORE);
  const current = new Set(Object.keys(CHECKSUMS).map(addressOf));
  for (const request of await cache.keys()) if (!current.has(request.url)) await cache.delete(request);
}

addEventListener("install", (event) => {
  event.waitUntil(Promise.all(BEFORE_US.map(fetchOnce)));
  // Or Chromium also asks the host for a page, while this worker wakes.
  event.addRoutes?.({ condition: { requestMode: "navigate" }, source: "fetch-event" }).catch(() => {});
});
addEventListener("activate", (event) => event.waitUntil(forgetOldFiles().catch(() => {})));
addEventListener("message", () => clients.claim());
addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (origin !== HOME.origin || !pathname.startsWith(HOME.pathname) || event.request.method !== "GET") return;
  const name = decodeURIComponent(pathname.replace(/\/$/, "/index.html").slice(HOME.pathname.length));
  if (Object.hasOwn(CHECKSUMS, name)) event.respondWith(fetchOnce(name));
  else if (name.startsWith("api/contents/")) event.respondWith(Response.json({ content: [] })); // a student's own folder
});

importScripts("lite-service-worker.js"); // for input()
