import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { files, freeName, notice, setFile } from "../workspace";
import { Dialog, Fault, onSubmit, Select, TextField } from "./controls";

const tableFormats = {
  txt: "A list, with an entry on each line",
  tsv: "Cells from a spreadsheet, with tabs between them",
  csv: "Cells with commas or semicolons between them",
  md: "A Markdown table",
};

function likelyFormat(text: string): keyof typeof tableFormats {
  if (text.includes("\t")) return "tsv";
  if (/^\s*(\||:?-{3,}:?\s*\|)/m.test(text)) return "md";
  const lines = text.trim().split(/\s*\n\s*/);
  const isNumbered = /^\d+[.)]\s/.test(lines.at(-1) ?? "");
  return !isNumbered && lines.every((line) => /[,;]/.test(line)) ? "csv" : "txt";
}

/** Keeps a pasted table as a file of its own, which the rules read as they would any other. */
export function TableDialog({ file, onClose }: { file: string; onClose: () => void }): VNode {
  const isDeclared = (table: string): boolean => new RegExp(`^table ${table}\\b`, "mi").test(files.value[file] ?? "");
  const name = useSignal(isDeclared("loot") ? "" : "loot");
  const pasted = useSignal("");
  const isNamed = /^\p{L}[\p{L}\p{N}_]*$/u.test(name.value);
  const isRepeat = isNamed && isDeclared(name.value);
  const picked = useSignal("");
  const ending = picked.value || likelyFormat(pasted.value);
  const add = (): void => {
    const folder = file.slice(0, file.lastIndexOf("/") + 1);
    const path = freeName(`${folder}${name.value}.${ending}`);
    setFile(path, pasted.value);
    setFile(file, `${files.value[file]?.trimEnd()}\n\ntable ${name.value} from "${path.slice(folder.length)}"\n`);
    notice.value = { text: `To roll on it, or see its chances, type roll(${name.value}) in Odds.` };
    onClose();
  };
  return (
    <Dialog title="Paste a table" onClose={onClose}>
      <form class="stack" onSubmit={onSubmit(add)}>
        <TextField label="Its name, in one word" text={name} />
        <label class="field code">
          Cells from a spreadsheet, a table with its headings, or a list
          <textarea rows={10} wrap="off" onInput={(event) => (pasted.value = event.currentTarget.value)} />
        </label>
        <label class="field">
          Read it as
          <Select options={Object.entries(tableFormats)} chosen={ending} onChoose={(id) => (picked.value = id)} />
        </label>
        <Fault text={isRepeat ? "This file already has a table of that name." : ""} />
        <button class="primary" disabled={!isNamed || isRepeat || !pasted.value.trim()}>
          Add the table
        </button>
      </form>
    </Dialog>
  );
}
