// What `src/cli/report/data.rs` puts in the page.

type Verdict = "holds" | "violated" | "unknown" | "skipped" | "error";

interface Data {
  version: string;
  inputs: string[];
  verdict: Verdict;
  diagnostics: Diagnostic[];
  searches: Search[];
  tests: Tests | null;
  files: SourceFile[];
  abstractions: Abstraction[];
  legend: [mark: string, meaning: string][];
  builder: BuilderData | null;
}

interface Diagnostic {
  severity: "error" | "warning";
  code: string;
  message: string;
  file: string | null;
  line: number | null;
  notes: string[];
  help: string | null;
}

interface Tests {
  holds: number;
  violated: number;
  unknown: number;
  skipped: number;
  disabled: { property: string; reason: string }[];
}

interface Search {
  properties: Property[];
  states: number;
  seconds: number;
  commands: [kept: number, all: number];
  bindings: [variable: string, abstraction: string, isGuessed: boolean][];
  faded: [file: string, lines: number[]][];
}

interface Property {
  name: string;
  verdict: Verdict;
  reason: string;
  engine: string | null;
  definition: string[];
  assumptions: string[];
  invariant: string[];
  checks: { property: string; verdict: Verdict; reason: string }[];
  traces: Trace[];
  possible: Remark[];
  sensitive: { procedure: string; reason: string }[];
}

interface Place {
  file: string;
  line: number;
}

interface Remark extends Place {
  text: string;
}

type Trace = ProgramTrace | SystemTrace;

interface ProgramTrace {
  kind: "program";
  message: string;
  places: Remark[];
  waiting: { text: string; place: Place | null }[];
  remarks: string[];
  output: string;
  threads: string[];
  moments: Moment[];
  end: Changes;
  cycle: number | null;
  gap: number | null;
  stuck: Wait[];
  definition: string[];
  clues: { moment: number | null; is_at_start: boolean; text: string }[];
}

interface Wait {
  thread: number;
  aim: string;
  text: string;
  lock: number | null;
  blockers: number[];
  is_timed: boolean;
}

interface DelayedStore {
  thread: number;
  variable: string;
  value: string;
  old: string;
  unaware: number[];
  is_flushed: boolean;
}

type Incident = "time_out" | "missed_store";

interface Changes {
  stacks?: { thread: number; kept: number; calls: Call[] }[];
  standings?: Standing[];
  objects?: HeapObject[];
  globals?: Variable[];
  delayed?: DelayedStore[];
}

interface Moment extends Changes, Place {
  thread: number;
  events: string[];
  incidents?: Incident[];
}

interface Call extends Place {
  name: string;
  locals: Variable[];
}

interface Standing {
  thread: number;
  is_alive: boolean;
  holds: { lock: number; name: string; is_shared: boolean }[];
  wait: Wait | null;
}

interface HeapObject {
  id: number;
  name: string;
  fields: Variable[];
}

interface Variable {
  name: string;
  value: string;
  token?: string;
  object?: number;
}

interface SystemTrace {
  kind: "system";
  message: string;
  file: string;
  bad_set: string;
  steps: { state: string; variables: Record<string, string>; moves: (Place & { thread: string; rule: string })[] }[];
}

interface SourceFile {
  name: string;
  text: string | null;
  is_presumed: boolean;
  code: number[];
}

interface Abstraction {
  name: string;
  type: string;
  tokens: string[];
  operations: { name: string; columns: string[][] | null }[];
}

type Job = Record<string, boolean | string | string[]>;

interface BuilderData {
  fields: Field[];
  names: string[];
  predicates: string[];
  job: Job;
}

interface Field {
  name: string;
  type: string;
  is_static: boolean;
  subject: string | null;
}
