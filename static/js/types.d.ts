// The shapes that the server sends and the page keeps. scenario/ and web/ui.py are their source.

type Path = (string | number)[];
type Json = Record<string, any>;

interface Operator extends Json {
  op: string;
}

interface Scenario extends Json {
  data: Json;
  pipeline: Operator[];
}

/** How the scenario is looked at. The address holds it too. */
interface View {
  colour?: string;
  picture?: string;
  tab?: string;
  epoch?: number;
  /** The scenario as it last stood in the other framework. */
  other?: Json;
  /** The scenario to compare with, without its data. */
  pinned?: Json;
  six?: number;
  log?: string;
  beside?: number;
  /** The student's prediction in a lesson, from 1. */
  guess?: number;
  present?: number;
  embed?: number;
  /** Names of parts, with commas between. */
  hide?: string;
  zoom?: Record<string, { x?: number[]; y?: number[] }>;
}

interface Subject {
  scenario: Scenario;
  log?: string;
  beside: boolean;
}

interface Control {
  name: string;
  kind: "number" | "flag" | "choice";
  label: string;
  help: string;
  slider: number | "rows" | null;
  initial: number | null;
  empty: string;
  unit: "" | "bytes" | "seed";
  more: boolean;
  choices: unknown[];
  required: boolean;
  default: unknown;
}

interface Described {
  help: string;
  controls: Control[];
  /** A new operator goes in before the first of these. */
  before: string[];
}

interface Config {
  root: string;
  embeddable: boolean;
  lesson: { answer: number; scenario: Scenario; variants: { label: string; scenario: Scenario }[]; view: View } | null;
  palette: {
    scenario: Described;
    data: Described;
    labels: Described;
    loader: Described;
    samplers: Record<string, Described>;
    operatorsOfDataset: Record<string, string[]>;
    tfOnly: string[];
    operators: Record<string, Record<string, Described>>;
  };
  examples: { group: string; title: string; see: string; scenario: Scenario }[];
  modelled: Record<string, string>;
  dark: Record<string, string>;
}

interface Plot {
  title: string;
  how: string;
  summary: string;
  figure: { data: Json[]; layout: Json } | null;
  reduced: string;
  hint: string;
  key: { label: string; symbol: string; colour: string }[];
}

interface Answer {
  plots: Record<string, Plot>;
  findings: Finding[];
  /** What an all-clear does not cover. */
  unchecked: string;
  log: { words: string; agrees: boolean | null } | null;
  steps: Steps | null;
  text: string | null;
  measures: string[][] | null;
  /** The memory of each buffer and cache, by its place in the pipeline. */
  held: Record<number, string>;
  code: string;
  modelled: string;
  unrepeatable: string | null;
  caveat: string | null;
  colours: string[];
  colour: string;
  picture: string;
  epochs: [first: number, stop: number, total: number];
}

interface Finding {
  code: string;
  severity: "problem" | "note";
  message: string;
  why: string;
  operator: number | null;
}

interface Steps {
  why_not?: string;
  frames: (Record<"input" | "buffer" | "draw" | "batch" | "output", number[][]> & {
    more: boolean;
    epoch: number;
    sentence: string;
  })[];
  chips: [id: number, background: string, text: string][];
  holder: string;
  note: string;
}

interface Side {
  title: string;
  code: string;
  scenario: Scenario;
  problems: string[];
  plots: Plot[];
}

interface SweepAnswer {
  verdict: string;
  best: number | null;
  total: number;
  outcomes: Json[];
  plots: Record<string, Plot>;
  plans: { scenario: Scenario; cells: string[] }[];
}

interface Cause {
  loc: Path;
  msg: string;
}

interface PlotElement extends HTMLElement {
  data?: Json[];
  layout: Json;
  _fullLayout: Json;
  on(event: string, handler: (event: any) => void): void;
}

declare const Plotly: {
  react(element: HTMLElement, data: Json[], layout: Json, config: Json): Promise<PlotElement>;
  toImage(figure: Json, options: Json): Promise<string>;
  purge(element: HTMLElement): void;
};
