// Makes a site with `temper site`, and serves it as plain files from a folder of a host that knows nothing of temper.
// Compiling its checker takes minutes, so TEMPER_WASM must name the temper.wasm of a site that was made before.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { folderWith, TEMPER } from "./harness.js";

const PLACE = "/some/course/";
/** All others are sent as mere bytes, as some hosts send WebAssembly. */
const MEDIA_TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

export function makeSite(test, folder, ...flags) {
  const out = folderWith(test, {});
  execFileSync(TEMPER, ["site", folder, "--out", out, "--wasm", process.env.TEMPER_WASM, ...flags]);
  return out;
}

/** Gives the site's address, and the bytes of each file that has been asked for. */
export async function host(test, site) {
  const sent = new Map();
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://host");
    const name = pathname.slice(PLACE.length) || "index.html";
    const isOurs = request.method === "GET" && pathname.startsWith(PLACE);
    const bytes = isOurs && (await readFile(join(site, name)).catch(() => undefined));
    if (!bytes) return response.writeHead(404).end();
    sent.set(name, bytes);
    response.writeHead(200, { "Content-Type": MEDIA_TYPES[extname(name)] ?? "application/octet-stream" }).end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}${PLACE}`, sent };
}
