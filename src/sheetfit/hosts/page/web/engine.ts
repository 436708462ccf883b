/** The worker that runs Python. A calculation can be stopped only by replacing its worker. */

import { type Parts, unpacked } from "./parts.ts";
import type { Reply, Request, Upload } from "./protocol.ts";

const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

/** A file that is too large, or that can't be read, has no content. */
export interface GivenFile extends Upload {
  content: Promise<ArrayBuffer | undefined> | undefined;
}

export class Engine {
  #worker: Promise<Worker>;
  #isStopped = false;
  #sent = new Set<number>();

  constructor(onReply: (reply: Reply) => void) {
    this.#worker = start((reply) => this.#isStopped || onReply(reply));
  }

  async ask(uploads: GivenFile[], request: Omit<Request, "uploads">): Promise<void> {
    const contents: Request["contents"] = new Map();
    for (const { id, content } of uploads) {
      if (!this.#sent.has(id)) contents.set(id, await content);
      this.#sent.add(id);
    }
    const described = uploads.map(({ id, name, size }) => ({ id, name, size }));
    (await this.#worker).postMessage({ ...request, uploads: described, contents });
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    (await this.#worker).terminate();
  }
}

async function start(onReply: (reply: Reply) => void): Promise<Worker> {
  // The parts come last in the file, so that the page is drawn before they are read.
  await parsed;
  const parts: Parts = {};
  for (const { dataset, textContent } of document.querySelectorAll<HTMLElement>("[data-part]")) {
    const name = dataset.part ?? "";
    parts[name] = { text: (parts[name]?.text ?? "") + textContent, size: Number(dataset.size) };
  }
  const script = new Blob([await unpacked(parts, "worker")], { type: "text/javascript" });
  const worker = new Worker(URL.createObjectURL(script));
  worker.addEventListener("message", ({ data }) => onReply(data));
  worker.addEventListener("error", ({ message }) => onReply({ failure: message, isDone: true }));
  worker.postMessage(parts);
  return worker;
}
