/** Runs Python off the main thread. Its first message is the parts, and the rest are requests. */

import { loadPyodide, type PyodideAPI } from "pyodide";
import type { PyBuffer } from "pyodide/ffi";
// @ts-expect-error: Pyodide has no types for this module.
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";
import { type Parts, unpacked } from "./parts.ts";
import type { Reply, Request } from "./protocol.ts";

let session: Promise<(request: string) => void> | undefined;
const contents = new Map<number, ArrayBuffer | undefined>();

function reply(message: Reply): void {
  postMessage(message);
}

function save(name: string, content: PyBuffer): void {
  reply({ download: { name, content: content.toJs() } });
}

function writeFiles(files: PyodideAPI["FS"], folder: string, bundle: Uint8Array): void {
  let start = bundle.indexOf("\n".charCodeAt(0)) + 1;
  const index: [string, number][] = JSON.parse(new TextDecoder().decode(bundle.slice(0, start)));
  for (const [name, size] of index) {
    const path = `${folder}/${name}`;
    files.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    files.writeFile(path, bundle.subarray(start, start + size));
    start += size;
  }
}

async function start(parts: Parts): Promise<(request: string) => void> {
  // Pyodide asks for its parts by address, and is given them from this file.
  globalThis.fetch = async (address) => {
    const content = await unpacked(parts, String(address).split("/").pop() ?? "");
    return new Response(content, { headers: { "Content-Type": "application/wasm" } });
  };
  const libraries = unpacked(parts, "libraries");
  const pyodide = await loadPyodide({
    indexURL: "file:///parts/",
    packageBaseUrl: "file:///parts/",
    lockFileContents: JSON.stringify({ info, packages: {} }),
    createPyodideModule,
    fsInit: async (files, { sitePackages }) => writeFiles(files, sitePackages, await libraries),
  });
  const { Session } = pyodide.pyimport("sheetfit.hosts.page.session");
  const send = (text: string) => reply(JSON.parse(text));
  return Session((id: number) => pyodide.toPy(contents.get(id)), send, save).answer;
}

async function answer(request: Request): Promise<void> {
  try {
    const answerInPython = await session;
    for (const [id, content] of request.contents ?? []) contents.set(id, content);
    for (const id of contents.keys()) {
      if (!request.uploads.some((upload) => upload.id === id)) contents.delete(id);
    }
    answerInPython?.(JSON.stringify(request));
    reply({ isDone: true });
  } catch (error) {
    reply({ failure: String(error), isDone: true });
  }
}

addEventListener("message", ({ data }) => {
  if (session) void answer(data);
  else session = start(data);
});
