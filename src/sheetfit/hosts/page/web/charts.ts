/** Draws with Chart.js what Python has laid out. */

import {
  BarController,
  BarElement,
  Chart,
  type ChartConfiguration,
  type ChartDataset,
  Filler,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  type Plugin,
  PointElement,
  type ScaleOptions,
  Title,
  Tooltip,
} from "chart.js";
import { color } from "chart.js/helpers";
import type { Plot, Scale, Series } from "./protocol.ts";

Chart.register(BarController, BarElement, LineController, LineElement, PointElement);
Chart.register(Filler, Legend, LinearScale, Title, Tooltip);
const FONT = "system-ui, Arial, sans-serif";
Chart.defaults.font.family = FONT;
Chart.defaults.color = "#5b6472";

const INK = "#1f2937";
const PAPER: Plugin = {
  id: "paper",
  beforeDraw({ ctx, width, height }) {
    ctx.fillStyle = "#fff";
    ctx.fillRect(0, 0, width, height);
  },
};

function pointLabels(plot: Plot): Plugin {
  return {
    id: "labels",
    afterDatasetDraw({ ctx, width }, { index, meta }) {
      ctx.save();
      Object.assign(ctx, { fillStyle: INK, textAlign: "center", font: `12px ${FONT}` });
      for (const [row, label] of plot.series[index]?.labels.entries() ?? []) {
        const [point, half] = [meta.data[row], ctx.measureText(label).width / 2];
        if (point) ctx.fillText(label, Math.min(point.x, width - half), Math.max(point.y - 9, 12));
      }
      ctx.restore();
    },
  };
}

function dataset(series: Series, place: number, plot: Plot): ChartDataset {
  const { mark, colour, size } = series;
  const data = series.x.map((x, row) => {
    const top = series.y[row] ?? Number.NaN;
    const y = mark === "bars" ? [series.bases[row], top] : top;
    return plot.is_turned ? { x: y, y: x } : { x, y };
  });
  const shared = {
    label: series.name,
    data: data as never[],
    // Chart.js draws the highest order first, and sets bars side by side from the lowest.
    order: mark === "bars" ? place : -place,
    backgroundColor: color(colour).alpha(series.opacity).rgbString(),
  };
  if (mark === "bars") {
    const width = { categoryPercentage: plot.bars_width, barPercentage: 1 };
    return { ...shared, ...width, type: "bar", stack: String(series.slot), pointStyle: "rect" };
  }
  return {
    ...shared,
    type: "line",
    showLine: mark !== "points",
    fill: mark === "area" && "shape",
    borderColor: colour,
    borderWidth: mark === "line" ? size : 0,
    borderDash: series.is_dashed ? [6, 4] : [],
    pointRadius: mark === "points" ? size : 0,
    pointHoverRadius: mark === "points" ? size + 2 : 0,
    pointStyle: ({ points: "circle", line: "line", area: "rect" } as const)[mark],
  };
}

function axis(scale: Scale): ScaleOptions<"linear"> {
  const labels = new Map(scale.ticks.map((tick, place) => [tick, scale.labels[place]]));
  return {
    type: "linear",
    min: scale.low,
    max: scale.high,
    offset: false,
    // Along the names, this puts bars of one slot in one place. Their heights are given.
    stacked: scale.has_names && "single",
    title: { display: Boolean(scale.title), text: scale.title, color: INK },
    grid: { display: scale.has_grid, color: "#eef1f4", offset: false },
    afterBuildTicks(built) {
      built.ticks = scale.ticks.map((value) => ({ value }));
    },
    ticks: {
      autoSkip: !scale.has_names,
      autoSkipPadding: 12,
      maxRotation: scale.has_names ? 60 : 0,
      callback: (value) => labels.get(Number(value)),
    },
  };
}

function configuration(plot: Plot) {
  const [across, up] = plot.is_turned ? [plot.y, plot.x] : [plot.x, plot.y];
  const tip = (series: number, row: number) => plot.series[series]?.tips[row] ?? "";
  return {
    type: "line",
    data: { datasets: plot.series.map((series, place) => dataset(series, place, plot)) },
    options: {
      animation: false,
      maintainAspectRatio: false,
      indexAxis: plot.is_turned ? "y" : "x",
      interaction: { mode: "nearest", intersect: false, axis: "xy" },
      scales: { x: axis(across), y: axis(up) },
      plugins: {
        legend: {
          display: plot.series.some((series) => series.name),
          position: "bottom",
          onClick() {},
          labels: {
            usePointStyle: true,
            boxHeight: 8,
            filter: (item) => Boolean(item.text),
            sort: (a, b) => (a.datasetIndex ?? 0) - (b.datasetIndex ?? 0),
          },
        },
        tooltip: {
          displayColors: false,
          filter: (item, place) => !place && Boolean(tip(item.datasetIndex, item.dataIndex)),
          callbacks: {
            title: () => "",
            label: (item) => tip(item.datasetIndex, item.dataIndex).split("\n"),
          },
        },
      },
    },
    plugins: [PAPER, pointLabels(plot)],
  } satisfies ChartConfiguration;
}

export function draw(plot: Plot, holder: Element): Chart {
  const canvas = document.createElement("canvas");
  canvas.role = "img";
  canvas.ariaLabel = plot.description;
  holder.replaceChildren(canvas);
  return new Chart(canvas, configuration(plot) as ChartConfiguration);
}

/** The chart with its title, in the shape of a slide, however narrow the window is. */
export async function picture(plot: Plot): Promise<Blob | null> {
  const canvas = Object.assign(document.createElement("canvas"), { width: 800, height: 450 });
  const usual = configuration(plot);
  const title = { display: true, text: plot.title, color: INK, font: { size: 15 } };
  const options = { ...usual.options, responsive: false, devicePixelRatio: 2 };
  const chart = new Chart(canvas, {
    ...usual,
    options: { ...options, layout: { padding: 16 }, plugins: { ...options.plugins, title } },
  } as ChartConfiguration);
  const image = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  chart.destroy();
  return image;
}
