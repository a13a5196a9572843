// Lays out what the engine's commands print.
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { run, type Finding } from "../commands";
import { useQuery } from "../hooks";
import type { Block, Happening, Project, Replay, Span, StoryLine, Table } from "../protocol";
import { pathOfLine, type Path } from "../trace";
import { addFiles, tab, useLine } from "../workspace";
import { Dialog, Fault, Running } from "./controls";
import { MessageView } from "./message";
import { Why, WhyDialog } from "./why";

/** The styles of report.Printer. */
const styles: Record<string, string> = { 1: "bold", 2: "dim", 31: "red", 32: "green", 33: "yellow", 36: "cyan" };

interface OutputProps {
  blocks: Block[];
  /** The trace of what the blocks tell of. */
  why?: Happening[];
  /** Without these, a replay or a sheet is just text. */
  rules?: Project;
}

export function FindingView({ finding }: { finding: Finding }): VNode {
  return <Output blocks={finding.output} why={finding.why} rules={finding.rules} />;
}

export function Output({ blocks, why = [], rules }: OutputProps): VNode {
  const asked = useSignal<Path | undefined>(undefined);
  const explain = (line: StoryLine): void => {
    const lines = blocks.flatMap((block) => block.story);
    asked.value = pathOfLine(why, lines, lines.indexOf(line));
  };
  return (
    <div class="output">
      {blocks.map((block, i) => (
        <BlockView key={i} block={block} rules={rules} onExplain={why.length > 0 ? explain : undefined} />
      ))}
      {why.length > 0 && (
        <button type="button" class="link ask-why" onClick={() => (asked.value = [])}>
          Why?
        </button>
      )}
      {asked.value && <WhyDialog trace={why} focus={asked.value} onClose={() => (asked.value = undefined)} />}
    </div>
  );
}

interface BlockProps {
  block: Block;
  rules?: Project;
  onExplain?: (line: StoryLine) => void;
}

function BlockView({ block, rules, onExplain }: BlockProps): VNode {
  const showSpans = (spans: Span[]): VNode[] => spans.map((span, i) => <SpanView key={i} span={span} rules={rules} />);
  if (block.table) return <TableView table={block.table} />;
  if (block.fault) return <MessageView message={block.fault} showSpans={showSpans} />;
  if (block.trace.length > 0) return <Why trace={block.trace} />;
  if (block.sheet) return <SheetText text={block.sheet} rules={rules} />;
  if (block.story.length > 0) return <Story lines={block.story} onExplain={onExplain} />;
  return (
    <div class="text">
      {linesOf(block.spans).map((line, i) => {
        // A line that wraps keeps its indent. Only spaces inside it mean columns.
        const text = line.map((span) => span.text).join("");
        const indent = text.length - text.trimStart().length;
        const spans = line.map((span, j) => (j === 0 ? { ...span, text: span.text.trimStart() } : span));
        return (
          <p
            key={i}
            class={/\S {3,}\S/.test(text) ? "aligned" : undefined}
            style={{ paddingLeft: `${indent * 0.4}rem` }}
          >
            {showSpans(spans)}
          </p>
        );
      })}
    </div>
  );
}

function linesOf(spans: Span[]): Span[][] {
  const lines: Span[][] = [[]];
  for (const span of spans) {
    for (const [i, text] of span.text.split("\n").entries()) {
      if (i > 0) lines.push([]);
      if (text) lines.at(-1)?.push({ ...span, text });
    }
  }
  const hasText = (line: Span[]): boolean => line.length > 0;
  return lines.slice(lines.findIndex(hasText), lines.findLastIndex(hasText) + 1);
}

function SpanView({ span, rules }: { span: Span; rules?: Project }): VNode {
  const isOpen = useSignal<Replay | null>(null);
  if (!span.replay || !rules) return <span class={styles[span.style]}>{span.text}</span>;
  return (
    <>
      <button type="button" class="link" onClick={() => (isOpen.value = span.replay)}>
        Read it
      </button>
      {isOpen.value && <ReplayDialog replay={isOpen.value} rules={rules} onClose={() => (isOpen.value = null)} />}
    </>
  );
}

function ReplayDialog({ replay, rules, onClose }: { replay: Replay; rules: Project; onClose: () => void }): VNode {
  const told = useQuery((options) => run(replay.input, options, rules, replay.seed), [replay]);
  return (
    <Dialog title="What happened" isWide onClose={onClose}>
      {told.isStale && <Running progress={{ doing: "Playing", done: 0, of: 0 }} onStop={told.stop} />}
      <Fault text={told.error} />
      {told.value && told.value.why.length > 0 && <p class="hint">Click a line to see how its numbers came about.</p>}
      {told.value && <FindingView finding={told.value} />}
    </Dialog>
  );
}

/** The keyboard has the one "Why?" button, in place of a stop at every line. */
function Story({ lines, onExplain }: { lines: StoryLine[]; onExplain?: (line: StoryLine) => void }): VNode {
  return (
    <div class="story">
      {lines.map((line, i) => {
        const explain = ["round", "outcome"].includes(line.kind) ? undefined : onExplain;
        return (
          <p
            key={i}
            class={explain ? `${line.kind} explained` : line.kind}
            style={{ marginLeft: `${line.depth}rem` }}
            title={explain && "Why?"}
            onClick={() => getSelection()?.type !== "Range" && explain?.(line)}
          >
            {line.text}
          </p>
        );
      })}
    </div>
  );
}

function SheetText({ text, rules }: { text: string; rules?: Project }): VNode {
  const build = (layer: string): void => {
    addFiles({ "found-build.cowl": `${useLine(layer)}\n\n${text}\n` });
    tab.value = "Build";
  };
  return (
    <div class="sheet-text">
      <pre>{text}</pre>
      {rules && <button onClick={() => build(rules.layer)}>Open in Build</button>}
    </div>
  );
}

export function TableView({ table }: { table: Table }): VNode {
  const rows = [table.header, ...table.rows];
  const width = Math.max(...rows.map((row) => row.length));
  const columns = [...Array(width).keys()].filter((i) => rows.some((row) => row[i]));
  const align = (i: number): string | undefined => (table.align[i] === "r" ? "number" : undefined);
  return (
    <div class="scrolls" tabIndex={0}>
      <table>
        {table.header.length > 0 && (
          <thead>
            <tr>
              {columns.map((i) =>
                table.header[i] ? (
                  <th key={i} class={align(i)}>
                    {table.header[i]}
                  </th>
                ) : (
                  <td key={i} />
                ),
              )}
            </tr>
          </thead>
        )}
        <tbody>
          {table.rows.map((row, r) => (
            <tr key={r}>
              {columns.map((i) => (
                <td key={i} class={align(i)}>
                  <Cell text={row[i] ?? ""} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Cell({ text }: { text: string }): VNode {
  if (/^█+$/.test(text)) return <span class="bar" style={{ width: `${text.length * 0.25}rem` }} />;
  return <>{text}</>;
}
