/** The worker that runs Python. A calculation can be stopped only by replacing its worker. */

import { type Parts, unpacked } from "./parts.ts";
import type { Reply, Request } from "./protocol.ts";

const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

export class Engine {
  #worker: Promise<Worker>;
  #isStopped = false;

  constructor(onReply: (reply: Reply) => void) {
    this.#worker = start((reply) => this.#isStopped || onReply(reply));
  }

  async ask(request: Request): Promise<void> {
    (await this.#worker).postMessage(request);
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
  for (const part of document.querySelectorAll<HTMLElement>("[data-part]")) {
    parts[part.dataset.part ?? ""] = part.textContent;
  }
  const script = new Blob([await unpacked(parts, "worker")], { type: "text/javascript" });
  const worker = new Worker(URL.createObjectURL(script));
  worker.addEventListener("message", ({ data }) => onReply(data));
  worker.addEventListener("error", ({ message }) => onReply({ failure: message, isDone: true }));
  worker.postMessage(parts);
  return worker;
}
