import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { edit, pricesOf, take } from "../builder";
import { ask } from "../engine";
import { useQuery } from "../hooks";
import type { Draft, Offer, Overview } from "../protocol";
import { project } from "../workspace";
import { Fault, TextField, words } from "./controls";

/** Returns the noun that a sheet has most of. */
function usualNoun(nouns: string[], sheet: Draft): string | undefined {
  const count = (noun: string): number => sheet.entries.filter(({ written }) => written.noun === noun).length;
  const weight = (noun: string): number => (noun === "power" ? Infinity : count(noun));
  return nouns.toSorted((a, b) => weight(b) - weight(a))[0];
}

export function Catalogue({ overview, sheet }: { overview: Overview; sheet: Draft }): VNode {
  const editingPauseMs = 300;
  const search = useSignal("");
  const picked = useSignal(usualNoun(overview.traitNouns, sheet) ?? "");
  const noun = picked.value;
  const { path, name: holder } = sheet.written;
  const offers = useQuery(
    async (options) => (noun ? ask("catalogue", { ...project.peek(), noun }, options) : []),
    [noun, overview.traits.length],
  );
  const quotes = useQuery(
    async (options) => ({ noun, holder, all: await ask("prices", { ...project.value, noun, sheet: holder }, options) }),
    [noun, holder, project.value],
    editingPauseMs,
  );
  const priceOf = (offer: Offer): string => {
    const isForThis = quotes.value?.noun === noun && quotes.value.holder === holder;
    const costs = quotes.value?.all.find(({ trait }) => trait.name === offer.name)?.listing.costs;
    return isForThis && costs ? pricesOf(offer, costs) : "…";
  };
  const isHeld = (name: string): boolean =>
    sheet.entries.some(({ written }) => written.noun === noun && written.name === name);

  const typed = search.value.trim();
  const wanted = typed.toLowerCase();
  const isNamed = (name: string): number => Number(name.toLowerCase().includes(wanted));
  const found = (offers.isStale ? [] : (offers.value ?? []))
    .filter(({ name, about }) => `${name} ${about}`.toLowerCase().includes(wanted))
    .sort((a, b) => isNamed(b.name) - isNamed(a.name));
  const invent = (): void => {
    edit({ path: [], do: "declare", noun, name: typed });
    edit({ path, do: "add", noun, name: typed });
    search.value = "";
  };
  return (
    <section class="card stack catalogue" aria-label="Catalogue">
      <h2>Catalogue</h2>
      <div class="row">
        {overview.traitNouns.map((name) => (
          <button key={name} class="chip" aria-pressed={name === noun} onClick={() => (picked.value = name)}>
            {words(name)}
          </button>
        ))}
      </div>
      <TextField label="Search" text={search} hint="A name, what it does, or a name of your own" />
      <Fault text={offers.error} />
      <div class="list" data-stale={quotes.isStale}>
        {found.map((offer) => (
          <button key={offer.name} aria-label={`Add ${offer.name}`} onClick={() => take(path, offer)}>
            <span class="row">
              <b>+ {offer.name}</b>
              <span class="grow hint">{isHeld(offer.name) && "on the sheet"}</span>
              <span class="price" title={`Its price to ${holder}, at each level`}>
                {priceOf(offer)}
              </span>
            </span>
            <span class="hint">{offer.about}</span>
          </button>
        ))}
        {typed && !offers.isStale && !found.some(({ name }) => name.toLowerCase() === wanted) && (
          <button onClick={invent}>
            <b>{`+ Make up the ${noun} “${typed}”`}</b>
            <span class="hint">It goes in your file, and Write can give it a price and rules.</span>
          </button>
        )}
        {found.length === 0 && (offers.isStale || !typed) && (
          <p class="empty">
            {offers.isStale ? "Reading the catalogue…" : "There are none yet. Type a name to make one up."}
          </p>
        )}
      </div>
    </section>
  );
}
