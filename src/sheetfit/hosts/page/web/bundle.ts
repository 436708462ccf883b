/** A step of `sheetfit page`: makes one script for the page, and one for its worker. */

import { build } from "esbuild";

await build({
  entryPoints: ["main.ts", "worker.ts"],
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "iife",
  target: "es2022",
  // Pyodide imports these only under Node.js.
  external: ["node:*", "ws"],
  define: {
    "import.meta.url": '"about:blank"',
    // A page that is opened from disk may start only a classic worker. Pyodide refuses those, as
    // it could not import its own module there, but here that module is bundled in.
    "globalThis.importScripts": "undefined",
  },
  logLevel: "error",
});
