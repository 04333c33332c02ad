/**
 * The service worker. It serves one whole version of the site.
 *
 * It takes over only once it has stored every file of its version, each checked against its
 * hash. So a save that is cut off, or overtaken by a deploy, leaves the last version in charge.
 */

import { PrecacheController } from "workbox-precaching";
import { cacheName, type Progress } from "./store";

/** The build writes this ahead of the bundle. `revision` is null if the name holds a hash. */
declare const siteFiles: {
  url: string;
  revision: string | null;
  integrity: string;
  size: number;
}[];

// TypeScript's own types for workers cannot be loaded beside those of the DOM.
type Lasting = Parameters<PrecacheController["install"]>[0] & {
  waitUntil(work: Promise<unknown>): void;
};
type Fetching = Lasting & { request: Request; respondWith(response: Promise<Response>): void };
declare const self: {
  registration: ServiceWorkerRegistration;
  clients: {
    claim(): Promise<void>;
    matchAll(options: object): Promise<{ postMessage(message: Progress): void }[]>;
  };
  skipWaiting(): Promise<void>;
  addEventListener(name: "install" | "activate", listener: (event: Lasting) => void): void;
  addEventListener(name: "fetch", listener: (event: Fetching) => void): void;
};

const root = self.registration.scope;
const store = cacheName(root);
const LAST_VERSION = new URL("?files-of-the-last-version", root);

const sizes = new Map(siteFiles.map(({ url, size }) => [new URL(url, root).href, size]));
const total = siteFiles.reduce((sum, { size }) => sum + size, 0);
let stored = 0;

async function report({ request, error }: { request: Request; error?: Error }): Promise<void> {
  if (error) return;
  stored += sizes.get(request.url) ?? 0;
  for (const page of await self.clients.matchAll({ includeUncontrolled: true })) {
    page.postMessage({ root, saved: stored / total });
  }
}

const precache = new PrecacheController({
  cacheName: store,
  plugins: [{ handlerDidComplete: report }],
});
precache.addToCacheList(siteFiles);

/** Drop all but this version and the last, whose pages may be open and yet to load Python. */
async function tidy(): Promise<void> {
  const cache = await caches.open(store);
  const current = [...precache.getURLsToCacheKeys().values()];
  const last: string[] = (await (await cache.match(LAST_VERSION))?.json()) ?? [];
  const kept = new Set([...current, ...last]);
  for (const request of await cache.keys()) {
    if (!kept.has(request.url)) await cache.delete(request);
  }
  await cache.put(LAST_VERSION, new Response(JSON.stringify(current)));
}

/** This version's copy of `url`, or else an earlier one's if the name holds a hash. */
async function saved(url: URL): Promise<Response | undefined> {
  const file = url.origin + url.pathname.replace(/\/$/, "/index.html");
  const copy = await caches.match(precache.getCacheKeyForURL(file) ?? file, { cacheName: store });
  // Some hosts redirect `a.html` to `a`, and a browser refuses such a response for a page.
  return copy?.redirected ? new Response(copy.body, copy) : copy;
}

/** A host also takes `ko` for `ko/`, and `fit` for `fit.html`. */
function completed(url: URL): Response | undefined {
  const isOurs = (end: string) => precache.getCacheKeyForURL(url.origin + url.pathname + end);
  const end = isOurs("/index.html") ? "/" : isOurs(".html") ? ".html" : undefined;
  return end && Response.redirect(url.origin + url.pathname + end + url.search);
}

async function answer(request: Request): Promise<Response> {
  try {
    return (await saved(new URL(request.url))) ?? (await fetch(request));
  } catch (error) {
    if (request.mode !== "navigate") throw error;
    const redirect = completed(new URL(request.url));
    if (redirect) return redirect;
    const notFound = await saved(new URL("404.html", root));
    if (!notFound) throw error;
    return new Response(notFound.body, { status: 404, headers: notFound.headers });
  }
}

self.addEventListener("install", (event) => {
  event.waitUntil(precache.install(event).then(() => void self.skipWaiting()));
});
self.addEventListener("activate", (event) => {
  event.waitUntil(tidy().then(() => self.clients.claim()));
});
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const ours = request.method === "GET" && request.url.startsWith(root);
  if (ours) event.respondWith(answer(request));
});
