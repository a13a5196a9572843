// Lays out what the engine's commands print.
import type { VNode } from "preact";
import type { Block, Table } from "../protocol";

/** The styles of report.Printer. */
const styles: Record<string, string> = { 1: "bold", 2: "dim", 31: "red", 32: "green", 33: "yellow", 36: "cyan" };

export function Output({ blocks }: { blocks: Block[] }): VNode {
  return (
    <div class="output">
      {blocks.map((block, i) => (
        <BlockView key={i} block={block} />
      ))}
    </div>
  );
}

function BlockView({ block }: { block: Block }): VNode {
  if (block.table) return <TableView table={block.table} />;
  if (block.story.length > 0) {
    return (
      <div class="story">
        {block.story.map((line, i) => (
          <p key={i} class={line.kind} style={{ marginLeft: `${line.depth}rem` }}>
            {line.text}
          </p>
        ))}
      </div>
    );
  }
  // Indented text is code, a trace or a caret, and depends on its columns.
  const isAligned = /^ {2}/m.test(block.spans.map((span) => span.text).join(""));
  return (
    <div class={isAligned ? "text aligned" : "text"}>
      {block.spans.map((span, i) => (
        <span key={i} class={styles[span.style]}>
          {span.text}
        </span>
      ))}
    </div>
  );
}

function TableView({ table }: { table: Table }): VNode {
  const rows = [table.header, ...table.rows];
  const width = Math.max(...rows.map((row) => row.length));
  const columns = [...Array(width).keys()].filter((i) => rows.some((row) => row[i]));
  const align = (i: number): string | undefined => (table.align[i] === "r" ? "number" : undefined);
  return (
    <div class="scrolls">
      <table>
        {table.header.length > 0 && (
          <thead>
            <tr>
              {columns.map((i) => (
                <th key={i} class={align(i)}>
                  {table.header[i]}
                </th>
              ))}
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
