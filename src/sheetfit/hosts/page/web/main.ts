/** Passes the user's files and choices to Python. It reads no data, and words no finding. */

import { picture } from "./charts.ts";
import { Engine, type GivenFile } from "./engine.ts";
import type { Pair, Reply } from "./protocol.ts";
import { copyTable, download } from "./takeaways.ts";
import { element, plots, show, TYPED } from "./view.ts";

const TYPING_PAUSE_MS = 300;
const form = element("work") as HTMLFormElement;
const chooser = element("chooser") as HTMLInputElement;
// It moves only with each stage. With no graphics card, an endless animation starves the worker.
const stages = element("stages") as HTMLProgressElement;
const MOST_BYTES = Number(chooser.dataset.mostBytes);

let engine = new Engine(onReply);
let uploads: GivenFile[] = [];
let lastId = 0;
let pastes = 0;
/** The actions that the controls on screen don't yet reflect. */
let actions: Pair[] = [];
let save: string | null = null;
let isBusy = false;
/** Whether the user has changed something since the request that is being answered. */
let isOutdated = false;
let isFirstResult = true;
let typing: ReturnType<typeof setTimeout> | undefined;

/** A result that no longer matches the controls is never left looking current. */
function setState(state: "start" | "busy" | "done" | "cancelled" | "failed", status = ""): void {
  document.body.dataset.state = state;
  element("status").textContent = status;
  element("result").inert = state === "cancelled" || state === "failed";
}

function ask(): void {
  clearTimeout(typing);
  typing = undefined;
  isOutdated = isBusy;
  if (isBusy) return;
  isBusy = true;
  stages.value = 1;
  setState("busy", "Starting");
  const fields = [...new FormData(form)].map(([name, value]): Pair => [name, String(value)]);
  void engine.ask(uploads, { fields, actions, save });
  save = null;
}

function onReply(reply: Reply): void {
  if (reply.download) download(new File([reply.download.content], reply.download.name));
  if (reply.isDone) isBusy = false;
  if (!uploads.length) return;
  if (isOutdated) {
    if (reply.isDone) ask();
    return;
  }
  if (reply.controls !== undefined) actions = [];
  show(reply);
  if (reply.stage) {
    stages.value++;
    setState("busy", reply.stage);
  }
  if (reply.isDone) setState("done");
  if (reply.isDone && isFirstResult) {
    // In a narrow window, the result lies below all the controls.
    const output = element("output");
    if (output.getBoundingClientRect().top > innerHeight / 2) output.scrollIntoView();
    isFirstResult = false;
  }
  if (reply.failure) {
    element("failure").textContent = reply.failure;
    restart("failed", "SheetFit failed on this data.");
  }
}

function restart(state: "cancelled" | "failed", status: string): void {
  void engine.stop();
  engine = new Engine(onReply);
  isBusy = isOutdated = false;
  setState(state, status);
  element("again").focus();
}

function act(name: string, value: string): void {
  actions.push([name, value]);
  ask();
}

function addFiles(files: Iterable<File>): void {
  const added = [...files].map((file) => ({
    id: ++lastId,
    name: file.name,
    size: file.size,
    content: file.size > MOST_BYTES ? undefined : file.arrayBuffer().catch(() => undefined),
  }));
  if (!added.length) return;
  isFirstResult = !uploads.length;
  // A file that is given again has most likely been corrected.
  uploads = uploads.filter((old) => !added.some(({ name }) => name === old.name));
  uploads.push(...added);
  act("files", "");
  if (isFirstResult) element("output").focus({ preventScroll: true });
}

function keepOnly(kept: GivenFile[]): void {
  uploads = kept;
  if (kept.length) {
    ask();
    element("add").focus();
    return;
  }
  if (isBusy) restart("cancelled", "");
  [actions, pastes] = [[], 0];
  show({ controls: "", data: "", result: "" });
  setState("start");
  element("choose").focus();
}

async function confirmCopy(button: HTMLElement, copying: Promise<void>): Promise<void> {
  button.dataset.outcome = await copying.then(
    () => "Copied",
    () => "The browser did not allow it",
  );
  setTimeout(() => delete button.dataset.outcome, 2000);
}

/** What a button does, by the name of its data attribute. */
const COMMANDS: Record<string, (value: string, button: HTMLElement) => unknown> = {
  choose: () => chooser.click(),
  clear: () => keepOnly([]),
  remove: (id) => keepOnly(uploads.filter((upload) => upload.id !== Number(id))),
  cancel: () => restart("cancelled", "Cancelled."),
  again: () => ask(),
  save(ending) {
    save = ending;
    ask();
  },
  text: (text, button) => confirmCopy(button, navigator.clipboard.writeText(text)),
  table: (rows, button) => confirmCopy(button, copyTable(JSON.parse(rows))),
  focus(id) {
    element(id).closest("details")?.setAttribute("open", "");
    element(id).focus();
  },
  example(content) {
    const example: { files: Record<string, string>; actions: Pair[] } = JSON.parse(content);
    actions = example.actions;
    addFiles(Object.entries(example.files).map(([name, text]) => new File([text], name)));
  },
  async picture(number) {
    const plot = plots[Number(number)];
    const image = plot && (await picture(plot));
    if (image) download(new File([image], "chart.png", { type: image.type }));
  },
};

addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("button");
  if (!button) return;
  if (button.name) {
    act(button.name, button.value);
    element("output").focus({ preventScroll: true });
  }
  for (const [name, value] of Object.entries(button.dataset)) COMMANDS[name]?.(value ?? "", button);
});

form.addEventListener("input", ({ target }) => {
  const control = target as HTMLInputElement;
  if (!control.matches(TYPED)) return;
  actions.push([control.name, control.value]);
  isOutdated = isBusy;
  clearTimeout(typing);
  typing = setTimeout(ask, TYPING_PAUSE_MS);
});
form.addEventListener("change", ({ target }) => {
  const control = target as HTMLInputElement;
  if (!control.matches(TYPED)) act(control.name, control.value);
  else if (typing) ask();
});
form.addEventListener("submit", (event) => event.preventDefault());

chooser.addEventListener("change", () => {
  addFiles(chooser.files ?? []);
  chooser.value = "";
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  addFiles(event.dataTransfer?.files ?? []);
});
addEventListener("paste", (event) => {
  if (event.target instanceof Element && event.target.matches(`#work :is(${TYPED})`)) {
    return;
  }
  event.preventDefault();
  // Excel also puts a picture of the cells on the clipboard, so their text comes first.
  const text = event.clipboardData?.getData("text/plain");
  addFiles(
    text ? [new File([text], `Pasted cells ${++pastes}`)] : (event.clipboardData?.files ?? []),
  );
});
