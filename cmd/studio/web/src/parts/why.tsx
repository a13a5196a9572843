// Shows how numbers came about, as a tree to open as far as one likes.
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Happening } from "../protocol";
import { enclosingAction, pathsWhere, type Path } from "../trace";
import { Checkbox, Dialog, TextField } from "./controls";
import { PlaceLink } from "./message";

/** A list no longer than this keeps its minor happenings. */
const shortList = 12;
const mostFound = 100;

interface WhyProps {
  trace: Happening[];
  /** What the user asked about. */
  focus?: Path;
}

export function WhyDialog({ onClose, ...why }: WhyProps & { onClose: () => void }): VNode {
  return (
    <Dialog title="Why?" isWide onClose={onClose}>
      <Why {...why} />
    </Dialog>
  );
}

export function Why({ trace, focus = [] }: WhyProps): VNode {
  const scope = useSignal(enclosingAction(focus));
  const wanted = useSignal("");
  const showsAll = useSignal(false);
  const inScope = scope.value.at(-1)?.inside ?? trace;
  const words = wanted.value.trim().toLowerCase();
  const found = words ? pathsWhere(inScope, fitting(words)) : [];
  const marked = words ? found.slice(0, mostFound) : [focus];
  const view: View = {
    showsAll: showsAll.value,
    onlyMarked: words !== "",
    marked: new Set(marked.map((path) => path.at(-1))),
    opened: new Set(marked.flat()),
  };
  return (
    <div class="why stack">
      {scope.value.length > 0 && (
        <nav class="row crumbs" aria-label="Inside">
          {["All of it", ...scope.value.map(({ text }) => text)].map((text, depth) => (
            <button
              key={depth}
              class="link"
              disabled={depth === scope.value.length}
              onClick={() => (scope.value = scope.value.slice(0, depth))}
            >
              {text}
            </button>
          ))}
        </nav>
      )}
      <div class="row end">
        <TextField label="Find a number or a name" text={wanted} class="grow" />
        <Checkbox label="Show every step" isOn={showsAll} />
      </div>
      {words && found.length === 0 && <p class="hint">Nothing here has that.</p>}
      {found.length > mostFound && <p class="hint">{`These are the first ${mostFound} of ${found.length}.`}</p>}
      <div class="tree">
        <Branches key={`${scope.value.length} ${words}`} happenings={inScope} view={view} />
      </div>
    </div>
  );
}

/** A number must be a happening's whole value, so that 4 does not find 14. */
function fitting(words: string): (happening: Happening) => boolean {
  if (!/^[-+]?\d+$/.test(words)) return ({ text }) => text.toLowerCase().includes(words);
  const number = words.replace("+", "");
  return ({ text }) => text.endsWith(` ${number}`) || text.endsWith(` +${number}`);
}

interface View {
  showsAll: boolean;
  onlyMarked: boolean;
  marked: Set<Happening | undefined>;
  opened: Set<Happening>;
}

function Branches({ happenings, view }: { happenings: Happening[]; view: View }): VNode {
  const isWhole = view.showsAll || happenings.length <= shortList || happenings.every(({ isMinor }) => isMinor);
  const isShown = (happening: Happening): boolean =>
    view.opened.has(happening) || (!view.onlyMarked && (isWhole || !happening.isMinor));
  const isAlone = happenings.filter(isShown).length === 1;
  return (
    <ul>
      {happenings.map(
        (happening, i) => isShown(happening) && <Branch key={i} happening={happening} view={view} isAlone={isAlone} />,
      )}
    </ul>
  );
}

function Branch({ happening, view, isAlone }: { happening: Happening; view: View; isAlone: boolean }): VNode {
  const { kind, text, formula, inside } = happening;
  const isMarked = view.marked.has(happening);
  const isOpen = useSignal(isAlone || view.opened.has(happening));
  const row = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (isMarked && !view.onlyMarked) row.current?.scrollIntoView({ block: "nearest" });
  }, []);
  // What a search finds is shown with all that it came from.
  const innerView = isMarked || !view.opened.has(happening) ? { ...view, onlyMarked: false } : view;
  return (
    <li>
      <div ref={row} class={`happening ${kind}`} aria-current={isMarked}>
        {inside.length > 0 ? (
          <button aria-expanded={isOpen.value} onClick={() => (isOpen.value = !isOpen.value)}>
            {text}
          </button>
        ) : (
          <span class="leaf">{text}</span>
        )}
        {formula && <code>{formula}</code>}
        {happening.file && <PlaceLink place={happening} />}
      </div>
      {isOpen.value && inside.length > 0 && <Branches happenings={inside} view={innerView} />}
    </li>
  );
}
