import { signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { canUndo, edit, editsUnderWay, shiftsAsked, shiftsMade, undo } from "../builder";
import { ask } from "../engine";
import { useQuery } from "../hooks";
import { Catalogue } from "../parts/catalogue";
import { Dialog, Fault, words, type ViewProps } from "../parts/controls";
import { NewFileDialog } from "../parts/dialogs";
import { EntryRow, FormulaField, type Explain } from "../parts/entries";
import { TableView } from "../parts/output";
import { PrintDialog } from "../parts/print";
import { Why } from "../parts/why";
import type { Draft, Entry, Listing, Overview, Stat, TraitName, WrittenValue } from "../protocol";
import { pathsWhere } from "../trace";
import { isRules, openFile, project } from "../workspace";

const picked = signal("");

/** The rules take names that differ only in case, spaces and punctuation for the same. */
function spelling(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

export function Build({ overview }: ViewProps): VNode {
  const file = openFile.value;
  const dialog = useSignal<"" | "new" | "print">("");
  const close = (): void => {
    dialog.value = "";
  };
  const sheets = useQuery(
    async (options) => {
      const shifts = shiftsMade.value;
      return { file, shifts, drafts: file ? await ask("sheets", { ...project.value, file }, options) : [] };
    },
    [project.value, file, shiftsMade.value],
  );
  const drafts = sheets.value?.file === file ? sheets.value.drafts : [];
  const hasShifted = sheets.value?.shifts !== shiftsAsked.value;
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
          <Sheet
            key={draft.written.name}
            draft={draft}
            isStale={sheets.isStale || editsUnderWay.value > 0}
            hasShifted={hasShifted}
          />
          {overview && <Catalogue key={file} overview={overview} sheet={draft} />}
        </>
      ) : (
        <p class="card empty">
          {sheets.isStale && "Reading the sheets…"}
          {!sheets.isStale &&
            (sheets.error
              ? "The sheets will be back once the error is mended or undone."
              : "There is no sheet of yours here. Start a new one, or choose a file that has one. A patch of a sheet is changed in Write.")}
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
      {dialog.value === "print" && draft && <PrintDialog name={draft.written.name} page={draft.page} onClose={close} />}
    </div>
  );
}

/** Adds a sheet to the open file, where it can meet the others in a fight. */
function BlankSheets({ overview, name, onDone }: { overview: Overview; name: string; onDone: () => void }): VNode {
  const isTaken = overview.units.some((unit) => spelling(unit.name) === spelling(name));
  const add = (noun: string): void => {
    edit({ path: [], do: "declare", noun, name });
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

function namesOf(entries: Entry[], owner = ""): TraitName[] {
  return entries.flatMap(({ written: { noun, name }, inside }) => [{ noun, name, owner }, ...namesOf(inside, name)]);
}

interface SheetProps {
  draft: Draft;
  isStale: boolean;
  /** The entries in view may not be in the places that the text now has them. */
  hasShifted: boolean;
}

function Sheet({ draft, isStale, hasShifted }: SheetProps): VNode {
  const { written } = draft;
  const asked = useSignal("");
  const explain: Explain = (start) => (asked.value = start);
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (hasShifted && card.current?.contains(document.activeElement)) card.current.focus({ preventScroll: true });
  }, [hasShifted]);
  const held = namesOf(draft.entries);
  const quotes = useQuery(
    (options) => ask("prices", { ...project.peek(), sheet: written.name, held }, options),
    [JSON.stringify(held)],
  );
  const listingOf = ({ noun, name, owner }: TraitName): Listing | undefined =>
    quotes.value?.find(({ trait }) => trait.noun === noun && trait.name === name && trait.owner === owner)?.listing;
  const valueOf = (stat: Stat): WrittenValue | undefined =>
    written.values.find(({ name }) => spelling(name) === spelling(stat.name));
  const { stats } = draft;
  const hasCosts = stats.some((stat) => stat.cost !== "");
  const isMain = (stat: Stat): boolean => stat.cost !== "" || valueOf(stat) !== undefined;
  const field = (stat: Stat): VNode => {
    const isTrack = stat.kind === "track";
    const total = isTrack ? stat.full : stat.value;
    const notes = [stat.cost && `costs ${stat.cost}`, total !== stat.base && `${total} in all`];
    const line =
      total === stat.base ? `price of ${stat.name}` : `${written.name}.${isTrack ? "full." : ""}${stat.name} =`;
    return (
      <FormulaField
        key={stat.name}
        label={words(stat.name)}
        about={stat.about}
        written={valueOf(stat)}
        isText={stat.isText}
        otherwise={stat.base}
        note={notes.filter(Boolean).join(", ")}
        onExplain={() => explain(line)}
        path={written.path}
        name={stat.name}
      />
    );
  };
  return (
    <section ref={card} tabIndex={-1} class="card stack" aria-label="Sheet" aria-busy={isStale}>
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
        <button class="link" onClick={() => explain(`${written.name}.spent`)}>
          Why?
        </button>
      </div>
      {draft.problems.map((problem, i) => (
        <p key={i} class="message warning">
          {problem}
        </p>
      ))}
      <div class="stats">{stats.filter(isMain).map(field)}</div>
      <details open={!hasCosts || undefined}>
        <summary>Other values</summary>
        <div class="stats">{stats.filter((stat) => !isMain(stat)).map(field)}</div>
      </details>
      <fieldset class="entries" disabled={hasShifted}>
        {draft.entries.map((entry, i) => (
          <EntryRow
            key={`${i} ${entry.written.name}`}
            entry={entry}
            isStale={isStale}
            explain={explain}
            listingOf={listingOf}
          />
        ))}
      </fieldset>
      {draft.tables.length > 0 && <h2>In play</h2>}
      <div class="output columns">
        {draft.tables.map(({ headings, rows }, i) => (
          <TableView key={i} table={{ align: "", header: headings, rows }} />
        ))}
      </div>
      {asked.value && <SheetWhy name={written.name} start={asked.value} onClose={() => (asked.value = "")} />}
    </section>
  );
}

function SheetWhy({ name, start, onClose }: { name: string; start: string; onClose: () => void }): VNode {
  const { value: trace, error } = useQuery((options) => ask("explain", { ...project.value, name }, options), [name]);
  const found = trace ? pathsWhere(trace, ({ text }) => `${text} `.startsWith(start)) : [];
  return (
    <Dialog title={`The figures of ${name}`} isWide onClose={onClose}>
      <Fault text={error} />
      {trace && <Why trace={trace} focus={found.length === 1 ? found[0] : trace.slice(-1)} />}
    </Dialog>
  );
}
