// Serves dist/ to this machine alone. Usage: node serve.js PORT

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
};

/** Gives the server and its address. Port 0 is any that is free. */
export async function serve(port, folder = "/") {
  const server = createServer(async (request, response) => {
    const path = request.url.split("?")[0];
    const name = path.slice(folder.length) || "index.html";
    const isListed = path.startsWith(folder) && /^\w[\w.-]*$/.test(name);
    const body = isListed && (await readFile(join(import.meta.dirname, "../dist", name)).catch(() => undefined));
    if (!body) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" }).end(body);
  });
  await new Promise((resolve, reject) => server.on("error", reject).listen(port, "127.0.0.1", resolve));
  return { server, address: `http://127.0.0.1:${server.address().port}${folder}` };
}

if (process.argv[1] === import.meta.filename) {
  try {
    console.log(`The playground is at ${(await serve(Number(process.argv[2]))).address}; Ctrl-C stops it.`);
  } catch (error) {
    console.error(`Cannot serve: ${error.message}. Set PORT to use another port.`);
    process.exit(1);
  }
}
