// The batches as CSV: a line for each delivered row.
import { post, reason } from "../api.js";
import { unpack } from "../arrays.js";
import { $ } from "../dom.js";
import { subject } from "../state.js";
import { requestAbout } from "../subject/request.js";
import { download } from "./files.js";
import { showNotice } from "./notice.js";

const CHARACTERS_AT_ONCE = 2_000_000;

/** @param {CsvColumns} columns */
function* lines({ epochs, class_cells, source_cells, file_column }) {
  const hasWorkers = epochs.some((each) => each.workers); // validation may have none where training has
  const more = [epochs[0].classes && "class", hasWorkers && "worker", epochs[0].files && file_column];
  const headings = ["stream,replica,epoch,step,place,id,pass", ...more, epochs[0].sources && "source"];
  yield `${headings.filter(Boolean).join(",")}\r\n`;
  for (const each of epochs) {
    const [sizes, ids, passes] = [each.sizes, each.ids, each.passes].map(unpack);
    const optional = [each.classes, each.workers, each.files, each.sources];
    const [classes, workers, files, sources] = optional.map((one) => (one ? unpack(one) : null));
    for (let step = 0, row = 0; step < sizes.length; step++) {
      const start = `${each.stream},${each.replica},${each.epoch},${step + 1}`;
      const worker = hasWorkers ? `,${workers?.[step] ?? ""}` : "";
      for (let place = 1; place <= sizes[step]; place++, row++) {
        const label = classes ? `,${class_cells[classes[row]] ?? classes[row]}` : "";
        const origin = (files ? `,${files[row]}` : "") + (sources ? `,${source_cells[sources[row]]}` : "");
        yield `${start},${place},${ids[row]},${passes[row]}${label}${worker}${origin}\r\n`;
      }
    }
  }
}

/** Written in parts, with pauses in which the page can answer. @param {CsvColumns} columns */
async function csvFile(columns) {
  const parts = [];
  let text = "\ufeff"; // tells Excel that it is UTF-8
  for (const line of lines(columns)) {
    text += line;
    if (text.length < CHARACTERS_AT_ONCE) continue;
    parts.push(new Blob([text]));
    text = "";
    await new Promise((resolve) => setTimeout(resolve));
  }
  return new Blob([...parts, text], { type: "text/csv" });
}

export async function saveCsv() {
  document.body.classList.add("saving");
  try {
    download("batches.csv", await csvFile(await post("ui/csv", await requestAbout(subject()))));
  } catch (error) {
    showNotice("file", `The batches were not saved. ${reason(error)}`);
  }
  document.body.classList.remove("saving");
}

export function setUpCsv() {
  $("#csv").onclick = saveCsv;
}
