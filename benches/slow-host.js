// A static host behind a 10 Mbit/s link. The server sets the pace, so the page's workers share the link too.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

const BYTES_PER_MILLISECOND = 10_000 / 8;
/** Responses take turns to send this much. */
const CHUNK_BYTES = 4096;

/** @type {Record<string, string>} */
const MEDIA_TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

/** Serves a folder with gzip, as a usual host does. @param {string} folder */
export async function slowHost(folder) {
  /** @type {Map<string, Buffer>} */
  const compressed = new Map();
  let linkIsFreeAt = 0;

  const server = createServer(async (request, response) => {
    const path = join(folder, new URL(request.url ?? "/", "http://localhost").pathname.replace(/\/$/, "/index.html"));
    let body = compressed.get(path);
    try {
      body ??= gzipSync(readFileSync(path));
    } catch {
      return response.writeHead(404).end();
    }
    compressed.set(path, body);
    const type = MEDIA_TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-encoding": "gzip", "content-length": body.length });
    linkIsFreeAt = Math.max(linkIsFreeAt, performance.now());
    for (let sent = 0; sent < body.length && !response.destroyed; sent += CHUNK_BYTES) {
      const chunk = body.subarray(sent, sent + CHUNK_BYTES);
      // A timer that fires late must not slow the link, so this counts from when the chunk was due.
      linkIsFreeAt += chunk.length / BYTES_PER_MILLISECOND;
      await sleep(Math.max(0, linkIsFreeAt - performance.now()));
      response.write(chunk);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { origin: `http://127.0.0.1:${port}`, close: () => server.close() };
}
