/** What the page and Python say to each other. The other side is session.py. */

/** The name and the value of a control. */
export type Pair = [string, string];

export interface Upload {
  id: number;
  name: string;
  size: number;
}

export interface Request {
  uploads: Upload[];
  /** By its number, the content of each upload that the worker has not yet had. */
  contents?: Map<number, ArrayBuffer | undefined>;
  fields: Pair[];
  /** The controls that were changed or pressed since Python last saw the fields. */
  actions: Pair[];
  /** The ending of a report to download as well. */
  save: string | null;
}

/** A request gets several replies, each with some of these. */
export interface Reply {
  stage?: string;
  controls?: string;
  data?: string;
  result?: string;
  plots?: Plot[];
  download?: { name: string; content: Uint8Array<ArrayBuffer> };
  failure?: string;
  isDone?: boolean;
}

/** These three are described in reports/render/html. */
export interface Plot {
  title: string;
  description: string;
  x: Scale;
  y: Scale;
  series: Series[];
  is_turned: boolean;
  bars_width: number;
}

export interface Scale {
  title: string;
  low: number;
  high: number;
  ticks: number[];
  labels: string[];
  has_grid: boolean;
  has_names: boolean;
}

export interface Series {
  mark: "points" | "line" | "bars" | "area";
  name: string;
  colour: string;
  x: (number | null)[];
  y: (number | null)[];
  tips: string[];
  size: number;
  opacity: number;
  is_dashed: boolean;
  bases: number[];
  slot: number;
  labels: string[];
}
