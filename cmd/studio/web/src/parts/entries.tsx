// The parts of a sheet in the builder.
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { edit, editsUnderWay, nextLevel, pricesOf, take } from "../builder";
import { ask } from "../engine";
import { useQuery } from "../hooks";
import type { Entry, Listing, TraitName, WrittenValue } from "../protocol";
import { project } from "../workspace";
import { Fault, words } from "./controls";

interface FormulaProps {
  label: string;
  about?: string;
  written?: WrittenValue;
  /** The value if none is written. */
  otherwise: string;
  note?: string;
  isText?: boolean;
  onExplain?: () => void;
  /** Where the value is, and its name. */
  path: number[];
  name: string;
}

/** A number has steppers, a plain text needs no quotes, and anything else is typed as code. */
export function FormulaField(props: FormulaProps): VNode {
  const formula = props.written?.formula ?? "";
  const isText = props.written ? props.written.text !== null : props.isText;
  const shown = props.written?.text ?? formula;
  const typed = useSignal(shown);
  useLayoutEffect(() => {
    if (editsUnderWay.peek() === 0) typed.value = shown; // or else a later click has overtaken it
  }, [shown]);
  const number = typed.value || props.otherwise;
  const isWhole = !isText && /^[+-]?\d+$/.test(formula || props.otherwise);
  const write = (kind: "value" | "text"): void =>
    edit({ path: props.path, do: kind, name: props.name, value: typed.value }, () => (typed.value = shown));
  const stepBy = (change: number): void => {
    const next = (parseInt(number) || 0) + change;
    typed.value = next > 0 && formula.startsWith("+") ? `+${next}` : `${next}`;
    write("value");
  };
  return (
    <div class={isWhole ? "field" : "field wide"} title={props.about}>
      {props.label}
      <div class="stepper">
        {isWhole && (
          <button aria-label={`Lower ${props.label}`} onClick={() => stepBy(-1)}>
            −
          </button>
        )}
        <input
          aria-label={props.label}
          value={typed.value}
          placeholder={props.otherwise}
          onInput={(event) => (typed.value = event.currentTarget.value)}
          onChange={() => write(isText ? "text" : "value")}
        />
        {isWhole && (
          <button aria-label={`Raise ${props.label}`} onClick={() => stepBy(1)}>
            +
          </button>
        )}
      </div>
      {props.note && (
        <button class="link note" title="Why?" onClick={props.onExplain}>
          {props.note}
        </button>
      )}
    </div>
  );
}

/** Shows how a figure comes about, given the words that start its line in the sheet's trace. */
export type Explain = (start: string) => void;

interface EntryProps {
  entry: Entry;
  /** The entry that it is in, if any. */
  owner?: string;
  isStale: boolean;
  explain: Explain;
  listingOf: (trait: TraitName) => Listing | undefined;
}

export function EntryRow({ entry, owner = "", ...shared }: EntryProps): VNode {
  const { isStale, explain, listingOf } = shared;
  const { path, noun, name } = entry.written;
  const isOpen = useSignal(false);
  // The level follows each click at once, and the sheet catches up.
  const level = useSignal(entry.level);
  useLayoutEffect(() => {
    if (!isStale) level.value = entry.level;
  }, [entry, isStale]);
  const listing = listingOf({ noun, name, owner });
  const hasLevels = entry.hasLevels || (listing?.levels.length ?? 0) > 1;
  const stepButton = (direction: 1 | -1, label: string, sign: string): VNode => {
    const step = (): void => {
      const next = nextLevel(Number(level.value), direction, listing);
      if (next === undefined) return;
      level.value = `${next}`;
      edit({ path, do: "level", value: level.value });
    };
    const isAtEnd = nextLevel(Number(level.value), direction, listing) === undefined;
    return (
      <button aria-label={`${label} ${name}`} aria-disabled={isAtEnd} onClick={step}>
        {sign}
      </button>
    );
  };
  return (
    <article class="entry" aria-label={name}>
      <div class="line">
        <button class="name" aria-expanded={isOpen.value} onClick={() => (isOpen.value = !isOpen.value)}>
          <span>
            <span class="dim">{noun}</span> <b>{name}</b> {entry.label && `(${entry.label})`}
          </span>
        </button>
        {entry.isElsewhere && (
          <span class="hint">{entry.hasLevels ? `level ${entry.level}, inherited` : "inherited"}</span>
        )}
        {hasLevels && !entry.isElsewhere && (
          <div class="stepper">
            {stepButton(-1, "Lower", "−")}
            <span>{level.value}</span>
            {stepButton(1, "Raise", "+")}
          </div>
        )}
        {entry.price ? (
          <button class="link price" title="Why?" onClick={() => explain(`price of ${name}`)}>
            {entry.price} pt
          </button>
        ) : (
          <span class="price" />
        )}
        <button
          class="quiet"
          style={{ visibility: entry.isElsewhere ? "hidden" : undefined }}
          aria-label={`Remove ${name}`}
          onClick={() => edit({ path, do: "remove" })}
        >
          ✕
        </button>
      </div>
      {isOpen.value && !entry.isElsewhere && <Details entry={entry} />}
      {isOpen.value && entry.isElsewhere && (
        <p class="hint details">{`${entry.about} It comes from a sheet that this one extends, or from a patch, so change it there.`}</p>
      )}
      {entry.inside.map((inner, i) => (
        <EntryRow key={`${i} ${inner.written.name}`} entry={inner} owner={name} {...shared} />
      ))}
    </article>
  );
}

function Details({ entry }: { entry: Entry }): VNode {
  const { path, noun, name, values } = entry.written;
  const found = useQuery(
    async (options) => {
      const rules = project.peek();
      const [offer] = await ask("catalogue", { ...rules, noun, names: [name] }, options);
      if (!offer?.listing.facets.length) return { offer, facets: [] };
      const named = await ask(
        "catalogue",
        { ...rules, noun: "facet", names: offer.listing.facets, owner: name },
        options,
      );
      return { offer, facets: named };
    },
    [noun, name],
  );
  const valueOf = (option: string): WrittenValue | undefined => values.find((value) => value.name === option);
  return (
    <div class="stack details">
      {entry.about && <p class="hint">{entry.about}</p>}
      <Fault text={found.error} />
      <div class="stats">
        <FormulaField label="Label" written={valueOf("label")} otherwise="" isText path={path} name="label" />
        {found.value?.offer?.options.map((option) =>
          option.choices.length > 0 ? (
            <label key={option.name} class="field wide">
              {words(option.name)}
              <select
                value={valueOf(option.name)?.formula ?? ""}
                onChange={(event) => edit({ path, do: "value", name: option.name, value: event.currentTarget.value })}
              >
                <option value="">{option.default ? `As usual: ${option.default}` : "Choose…"}</option>
                {option.choices.map((choice) => (
                  <option key={choice} value={choice}>
                    {choice.replaceAll('"', "")}
                  </option>
                ))}
              </select>
            </label>
          ) : (
            <FormulaField
              key={option.name}
              label={words(option.name)}
              written={valueOf(option.name)}
              otherwise={option.default.replaceAll('"', "")}
              isText={option.default.startsWith('"')}
              path={path}
              name={option.name}
            />
          ),
        )}
      </div>
      {found.isStale && <p class="hint">Finding the facets that fit…</p>}
      <div class="row">
        {found.value?.facets.map((facet) => (
          <button
            key={facet.name}
            class="chip"
            title={facet.about}
            aria-label={`Add ${facet.name}`}
            onClick={() => take(path, facet)}
          >
            + {facet.name} <span class="dim">{pricesOf(facet)}</span>
          </button>
        ))}
      </div>
    </div>
  );
}
