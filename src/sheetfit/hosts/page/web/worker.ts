/** Runs Python off the main thread. Its first message is the parts, and the rest are requests. */

import { loadPyodide, type PyodideAPI } from "pyodide";
import type { PyBuffer } from "pyodide/ffi";
// @ts-expect-error: Pyodide has no types for this module.
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";
import { type Parts, unpacked } from "./parts.ts";
import type { Reply, Request, Upload } from "./protocol.ts";

declare const FileReaderSync: new () => { readAsArrayBuffer(file: Blob): ArrayBuffer };

let session: Promise<(request: string) => void> | undefined;
let uploads: Upload[] = [];

function reply(message: Reply): void {
  postMessage(message);
}

function read(id: number): Uint8Array | undefined {
  const file = uploads.find((upload) => upload.id === id)?.file;
  try {
    return file && new Uint8Array(new FileReaderSync().readAsArrayBuffer(file));
  } catch {
    return undefined;
  }
}

function save(name: string, content: PyBuffer): void {
  reply({ download: new File([content.toJs()], name) });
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
  return Session((id: number) => pyodide.toPy(read(id)), send, save).answer;
}

async function answer(request: Request): Promise<void> {
  try {
    const answerInPython = await session;
    uploads = request.uploads;
    const described = uploads.map(({ id, file }) => ({ id, name: file.name, size: file.size }));
    answerInPython?.(JSON.stringify({ ...request, uploads: described }));
    reply({ isDone: true });
  } catch (error) {
    reply({ failure: String(error), isDone: true });
  }
}

addEventListener("message", ({ data }) => {
  if (session) void answer(data);
  else session = start(data);
});
