/** Shows what Python sends, keeping the user's focus, scrolling and open sections. */

import type { Chart } from "chart.js";
import { Idiomorph } from "idiomorph";
import { draw } from "./charts.ts";
import type { Plot, Reply } from "./protocol.ts";

/** The controls that are typed in. */
export const TYPED = "textarea, [type=text], [type=date]";

export let plots: Plot[] = [];
let charts: Chart[] = [];

// A chart is drawn only as it nears the window, so that a long report follows the controls fast.
const nearing = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) drawIn(target);
  },
  { rootMargin: "200px" },
);

export function element(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no element ${id}.`);
  return found;
}

function drawIn(holder: Element): void {
  const plot = plots[Number(holder.getAttribute("data-plot"))];
  nearing.unobserve(holder);
  if (plot && !holder.firstChild) charts.push(draw(plot, holder));
}

function morph(id: string, markup: string): void {
  const isTyping = document.activeElement?.matches(TYPED) ?? false;
  Idiomorph.morph(element(id), markup, {
    morphStyle: "innerHTML",
    ignoreActiveValue: isTyping,
    callbacks: { beforeAttributeUpdated: (name: string) => name !== "open" },
  });
}

function revealFault(): void {
  const cell = document.querySelector<HTMLElement>("#data .fault");
  const sheet = cell?.closest(".sheet");
  if (!cell || !sheet) return;
  element("data").setAttribute("open", "");
  sheet.scrollTo(cell.offsetLeft - sheet.clientWidth / 2, cell.offsetTop - sheet.clientHeight / 2);
}

export function show({ controls, data, result, plots: fresh }: Reply): void {
  if (controls !== undefined) morph("controls", controls);
  if (data !== undefined) {
    morph("data", data);
    revealFault();
  }
  if (result === undefined) return;
  for (const chart of charts) chart.destroy();
  nearing.disconnect();
  [plots, charts] = [fresh ?? [], []];
  morph("result", result);
  for (const holder of document.querySelectorAll("[data-plot]")) nearing.observe(holder);
}

addEventListener("beforeprint", () => document.querySelectorAll("[data-plot]").forEach(drawIn));
