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

/** What the plots and findings are about: the scenario, or the text of a log. */
interface Subject extends Pick<View, "log" | "compare_log" | "stored"> {
  scenario: Scenario;
}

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
