import { signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { canUndo, edit, editsUnderWay, undo } from "../builder";
import { ask } from "../engine";
import { useQuery } from "../hooks";
import { Catalogue } from "../parts/catalogue";
import { Dialog, words, type ViewProps } from "../parts/controls";
import { NewFileDialog } from "../parts/dialogs";
import { EntryRow, FormulaField } from "../parts/entries";
import type { Draft, Overview, Stat } from "../protocol";
import { download } from "../share";
import { isRules, openFile, project } from "../workspace";

const picked = signal("");

export function Build({ overview }: ViewProps): VNode {
  const file = openFile.value;
  const dialog = useSignal<"" | "new" | "print">("");
  const close = (): void => {
    dialog.value = "";
  };
  const sheets = useQuery(
    async (options) => (file ? ask("sheets", { ...project.value, file }, options) : []),
    [project.value, file],
  );
  const drafts = sheets.value ?? [];
  const draft = drafts.find(({ written }) => written.name === picked.value) ?? drafts[0];
  return (
    <div class="page builder">
      <div class="row toolbar">
        {drafts.map(({ written }) => (
          <button
            key={written.name}
            class="chip"
            aria-pressed={written === draft?.written}
            onClick={() => (picked.value = written.name)}
          >
            {written.name}
          </button>
        ))}
        <button class={draft ? "" : "primary"} onClick={() => (dialog.value = "new")}>
          New sheet
        </button>
        <span class="grow" />
        <button disabled={!canUndo()} onClick={undo}>
          Undo
        </button>
        <button disabled={!draft} onClick={() => (dialog.value = "print")}>
          Print the sheet
        </button>
      </div>
      {draft ? (
        <>
          <Sheet draft={draft} isStale={sheets.isStale || editsUnderWay.value > 0} />
          {overview && <Catalogue key={file} nouns={overview.traitNouns} sheet={draft} />}
        </>
      ) : (
        <p class="card empty">
          {sheets.isStale && "Reading the sheets…"}
          {!sheets.isStale &&
            (sheets.error
              ? "The sheets will be back once the error is mended or undone."
              : "There is no sheet of yours here. Start a new one, or choose a file that has one.")}
        </p>
      )}
      {dialog.value === "new" && (
        <NewFileDialog
          game={overview?.game}
          sheetsOnly
          onClose={close}
          alternatives={
            overview && isRules(file)
              ? (name) => <BlankSheets overview={overview} name={name} onDone={close} />
              : undefined
          }
        />
      )}
      {dialog.value === "print" && draft && <PrintDialog draft={draft} onClose={close} />}
    </div>
  );
}

/** Adds a sheet to the open file, where it can meet the others in a fight. */
function BlankSheets({ overview, name, onDone }: { overview: Overview; name: string; onDone: () => void }): VNode {
  const isTaken = overview.units.some((unit) => unit.name.toLowerCase() === name.toLowerCase());
  const add = (noun: string): void => {
    edit({ path: [], do: "sheet", noun, name });
    picked.value = name;
    onDone();
  };
  return (
    <>
      <h3>In this file</h3>
      <div class="row">
        {overview.unitNouns.map((noun) => (
          <button key={noun} disabled={isTaken} onClick={() => add(noun)}>
            A blank {noun}
          </button>
        ))}
        {isTaken && <span class="hint">There is already a sheet called {name}.</span>}
      </div>
    </>
  );
}

function Sheet({ draft, isStale }: { draft: Draft; isStale: boolean }): VNode {
  const { written } = draft;
  const formulaOf = (stat: Stat): string | undefined =>
    written.values.find(({ name }) => name.toLowerCase() === stat.name.toLowerCase())?.formula;
  const stats = draft.stats.filter((stat) => !stat.hidden && stat.kind === "stat");
  const isMain = (stat: Stat): boolean => stat.cost !== "" || formulaOf(stat) !== undefined;
  const field = (stat: Stat): VNode => {
    const notes = [stat.cost && `costs ${stat.cost}`, stat.value !== stat.base && `${stat.value} in all`];
    return (
      <FormulaField
        key={stat.name}
        label={words(stat.name)}
        about={stat.about}
        formula={formulaOf(stat) ?? ""}
        otherwise={stat.base}
        note={notes.filter(Boolean).join(", ")}
        onChange={(kind, value) => edit({ path: written.path, do: kind, name: stat.name, value })}
      />
    );
  };
  return (
    <section class="card stack" aria-label="Sheet" aria-busy={isStale}>
      <div class="row total">
        <h1 class="grow">
          {written.name} <span class="dim">{written.noun}</span>
        </h1>
        {draft.problems.length > 0 && (
          <span class="badge warn">
            {draft.problems.length === 1 ? "1 problem" : `${draft.problems.length} problems`}
          </span>
        )}
        <output aria-label="Spent">{draft.spent ? `${draft.spent} spent` : "No total yet"}</output>
      </div>
      {draft.problems.map((problem, i) => (
        <p key={i} class="message warning">
          {problem}
        </p>
      ))}
      <div class="stats">{stats.filter(isMain).map(field)}</div>
      <details>
        <summary>Other values</summary>
        <div class="stats">{stats.filter((stat) => !isMain(stat)).map(field)}</div>
      </details>
      {/* An entry is found by its place, which an edit may change, so these wait until the sheet has caught up. */}
      <div class="entries" onClickCapture={(event) => isStale && event.stopPropagation()}>
        {draft.entries.map((entry, i) => (
          <EntryRow key={`${i} ${entry.written.name}`} entry={entry} />
        ))}
      </div>
    </section>
  );
}

function PrintDialog({ draft, onClose }: { draft: Draft; onClose: () => void }): VNode {
  const frame = useRef<HTMLIFrameElement>(null);
  return (
    <Dialog title="The printed sheet" onClose={onClose}>
      <div class="row">
        <button class="primary" onClick={() => frame.current?.contentWindow?.print()}>
          Print
        </button>
        <button onClick={() => download(`${draft.written.name}.html`, draft.page)}>Download</button>
      </div>
      <iframe ref={frame} title="Printed sheet" sandbox="allow-same-origin allow-modals" srcdoc={draft.page} />
    </Dialog>
  );
}
