// The page's own types. Those of all that the server sends are generated from its models by `make lint`.

type Path = (string | number)[];
type Json = Record<string, any>;

interface Operator extends Json {
  op: string;
}

/** A scenario as the page holds it: its values may be wrong, so it is looser than the server's model. */
interface Scenario extends Json {
  data: Json;
  pipeline: Operator[];
}

/** A script, with the server's verdict on its very text. */
interface ScriptSource {
  kind: "script";
  text: string;
  /** What went with the text. Null for one from `shufflescope open`, which also read its modules and flags. */
  asked: Json | null;
  answer: Imported;
  /** What its scenario does not show of it. */
  doubt?: string;
  /** The diffs that were applied here, and that the user's own file still lacks. */
  applied: string[];
}

/** All that a link holds of a script. */
interface DoubtSource {
  kind: "doubt";
  doubt: string;
}

/** A real run. */
interface RunSource {
  kind: "log" | "recording";
  /** The text of a log, or what stands for a recording. */
  log: string;
  /** In a report, which holds no `log` to take it from. */
  name?: string;
  /** It is held against the scenario, which then has its labels too. */
  beside: boolean;
  /** That of the cards, which come back when the run is closed. */
  doubt?: string;
  /** What is known of its rows: that they are mixed, or their labels. */
  stored?: string;
  labelled?: Json;
}

type Source = ScriptSource | DoubtSource | RunSource | null;

/** What the whole page is about. With no source, that is the scenario itself. */
interface Subject {
  scenario: Scenario;
  source: Source;
}

/** How it is looked at. A link holds the subject among the same fields. */
type Look = Omit<View, "other" | "log" | "compare_log" | "stored" | "doubt">;

interface PlotElement extends HTMLElement {
  /** The figure that it shows, sketched or drawn. */
  shown?: Json | null;
  data?: Json[];
  on(event: string, handler: (event: any) => void): void;
}

declare const Plotly: {
  react(element: HTMLElement, data: Json[], layout: Json, config: Json): Promise<PlotElement>;
  toImage(figure: Json, options: Json): Promise<string>;
  purge(element: HTMLElement): void;
};
