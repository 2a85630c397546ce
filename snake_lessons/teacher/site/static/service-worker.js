// Keeps each of the site's files, so that it is fetched once. A browser looks for a change in this
// script at every visit, and a newer build changes the checksums below.

const CHECKSUMS = {{ checksums | tojson }};
const HOME = new URL("./", location.href);
const STORE = `snake-lessons ${HOME.pathname}`;
const BEFORE_US = ["index.html", "lab/index.html", "boot.js"]; // a first visit fetches these itself

const addressOf = (name) => `${new URL(name, HOME)}?sha=${CHECKSUMS[name]}`;

async function checksumOf(bytes) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function fetchOnce(name) {
  const cache = await caches.open(STORE).catch(() => null);
  const kept = await cache?.match(addressOf(name));
  if (kept) return kept;
  const fetched = await fetch(addressOf(name), { cache: "no-store" });
  const bytes = await fetched.arrayBuffer();
  // A plain copy: a page may not come from a redirect, and some hosts redirect index.html.
  const response = new Response(bytes, fetched);
  // While a site is being uploaded, its host gives an old file, half of one, or a page of its own.
  const isRight = fetched.ok && (await checksumOf(bytes)).startsWith(CHECKSUMS[name]);
  if (isRight) cache?.put(addressOf(name), response.clone()).catch(() => {}); // the disk may be full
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
