// The requests that the engine answers. Their Go types are in ../../internal/engine.

export type Files = Record<string, string>;

export interface Project {
  files: Files;
  /** A built-in ruleset, or one of the files or folders. */
  layer: string;
}

export interface Place extends Project {
  file: string;
  offset?: number;
}

export interface Named {
  noun: string;
  name: string;
  word: string;
  about: string;
}

export interface Overview {
  title: string;
  game: string;
  scenes: Named[];
  units: Named[];
  traits: Named[];
  unitNouns: string[];
  traitNouns: string[];
}

export interface Table {
  align: string;
  header: string[];
  rows: string[][];
}

/** A request to run that shows one trial again. */
export interface Replay {
  input: string;
  seed: string;
}

export interface Span {
  text: string;
  style: string;
  replay: Replay | null;
}

export interface StoryLine {
  kind: string;
  depth: number;
  text: string;
}

export interface Happening {
  kind: string;
  text: string;
  formula: string;
  file: string;
  line: number;
  isMinor: boolean;
  inside: Happening[];
}

export interface Block {
  spans: Span[];
  table: Table | null;
  story: StoryLine[];
  fault: Message | null;
  trace: Happening[];
  sheet: string;
}

export interface Point {
  x: number;
  y: { value: number; low: number | null; high: number | null };
}

export interface HeatMap {
  title: string;
  rows: { name: string; values: string[] };
  columns: { name: string; values: string[] };
  cells: { text: string; heat: number }[];
}

export interface Chart {
  title: string;
  xLabel: string;
  yLabel: string;
  names: string[];
  percent: boolean;
  bars: boolean;
  series: { name: string; points: Point[] }[];
  heatMaps: HeatMap[];
}

export interface Outcome {
  output: Block[];
  why: Happening[];
  failed: boolean;
  chart: Chart | null;
  tails: { name: string; chart: Chart; output: Block[] }[];
  spreadsheet: string;
  trials: number;
  estimate: string;
}

export interface Location {
  file: string;
  line: number;
  from: number;
  to: number;
  isOwn: boolean;
  before: string;
  word: string;
  after: string;
}

export interface Replacement {
  title: string;
  from: number;
  old: string;
  new: string;
}

export interface Message {
  warning: boolean;
  text: string;
  fix: string;
  place: Location | null;
  notes: { spans: Span[]; place: Location | null }[];
  edits: Replacement[];
}

export interface Completion {
  start: number;
  candidates: { text: string; kind: number; detail: string; about: string }[];
}

export interface Hover {
  start: number;
  end: number;
  subjects: { code: string; about: string; total: string }[];
  prices: string[];
}

export interface WrittenValue {
  name: string;
  formula: string;
  text: string | null;
}

export interface Written {
  path: number[];
  noun: string;
  name: string;
  values: WrittenValue[];
}

export interface Entry {
  written: Written;
  isElsewhere: boolean;
  level: string;
  price: string;
  hasLevels: boolean;
  about: string;
  label: string;
  inside: Entry[];
}

export interface Stat {
  name: string;
  kind: string;
  value: string;
  base: string;
  full: string;
  cost: string;
  about: string;
  isText: boolean;
}

export interface Draft {
  written: Written;
  stats: Stat[];
  entries: Entry[];
  spent: string;
  problems: string[];
  tables: { headings: string[]; rows: string[][] }[];
  page: string;
}

export interface TraitName {
  noun: string;
  name: string;
  owner: string;
}

export interface Listing {
  levels: string[];
  anyLevel: boolean;
  costs: string[];
  facets: string[];
}

export interface Offer {
  noun: string;
  name: string;
  owner: string;
  about: string;
  listing: Listing;
  options: { name: string; default: string; choices: string[] }[];
}

export interface Edit {
  path: number[];
  do: "declare" | "add" | "remove" | "level" | "value" | "text";
  noun?: string;
  name?: string;
  value?: string;
}

export interface Field {
  name: string;
  value: string;
}

export interface UnitStatus {
  name: string;
  side: string;
  out: boolean;
  away: boolean;
  waiting: boolean;
  bystander: boolean;
  tracks: { name: string; left: number; full: number }[];
  applied: string[];
  values: Field[];
}

export interface Status {
  round: number;
  over: boolean;
  winner: string;
  order: string[];
  taken: number;
  units: UnitStatus[];
  values: Field[];
}

export interface MoveOdds {
  text: string;
  isUnknown: boolean;
}

export interface Move {
  input: string;
  name: string;
  action: string;
  about: string;
  odds: MoveOdds | null;
  distance: string;
  others: number;
  isListed: boolean;
}

export interface Question {
  text: string;
  who: string;
  secret: boolean;
  stands: boolean;
  dice: string;
  deck: string;
  choices: string[];
  numbered: boolean;
  several: boolean;
  expected: string;
  default: string;
}

export interface Position {
  output: Block[];
  why: Happening[];
  failed: boolean;
  status: Status | null;
  terms: { side: string; text: string }[];
  canUndo: boolean;
  turn: string;
  picked: string;
  moves: Move[];
  controls: Move[];
  question: Question | null;
  realDice: boolean;
  save: string;
  saveFault: string;
  layers: string[];
  digest: string;
}

export interface Starter {
  kind: string;
  file: string;
  text: string;
}

/** Each request, and its result. */
export interface Methods {
  overview: [Project, Overview];
  run: [Project & { input: string; seed: string }, Outcome];
  test: [Project, Outcome];
  check: [Place, Message[]];
  complete: [Place, Completion];
  hover: [Place, Hover];
  format: [Place, string];
  decode: [{ name: string; data: string }, string];
  starters: [{ game: string; name: string; taken: string[] }, Starter[]];
  sheets: [Place, Draft[]];
  catalogue: [Project & { noun: string; names?: string[]; owner?: string }, Offer[]];
  prices: [Project & { sheet: string; noun?: string; held?: TraitName[] }, { trait: TraitName; listing: Listing }[]];
  edit: [Edit & Place, string];
  play: [Project & { seed?: string; save?: string; inputs: string[] }, Position];
  forecast: [{ row: number }, MoveOdds];
  unit: [{ name: string }, { output: Block[]; why: Happening[] }];
  explain: [Project & { name: string }, Happening[]];
  opening: [Project & { scene: string }, Status];
  handout: [Project & { scene: string }, string];
}

export interface Progress {
  doing: string;
  done: number;
  of: number;
}

export type ToWorker =
  | { kind: "boot"; engine: string }
  | { kind: "start"; id: number; method: string; request: string }
  | { kind: "stop"; id: number };

export type FromWorker =
  | { kind: "ready" }
  | { kind: "failed"; reason: string }
  | { kind: "progress"; id: number; progress: Progress }
  | { kind: "reply"; id: number; reply: string };
