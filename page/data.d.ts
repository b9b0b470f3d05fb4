// What `src/cli/report/data.rs` puts in the page.

type Verdict = "holds" | "violated" | "unknown" | "error";

interface Data {
  version: string;
  inputs: string[];
  verdict: Verdict;
  diagnostics: Diagnostic[];
  searches: Search[];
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

interface Search {
  properties: Property[];
  states: number;
  seconds: number;
  method: string | null;
  commands: [kept: number, all: number];
  bindings: [variable: string, abstraction: string, isGuessed: boolean][];
  faded: [file: string, lines: number[]][];
}

interface Property {
  name: string;
  verdict: Verdict;
  reason: string;
  invariant: string[];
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
  waiters: Waiter[];
  output: string;
  threads: string[];
  moments: Moment[];
  end: Changes;
  cycle: number | null;
  gap: number | null;
}

interface Waiter extends Partial<Place> {
  thread: string;
  holds: string[];
  waits: string;
  blockers: string[];
}

interface Changes {
  stacks?: { thread: number; kept: number; calls: Call[] }[];
  standings?: Standing[];
  objects?: HeapObject[];
  globals?: Variable[];
}

interface Moment extends Changes, Place {
  thread: number;
  events: string[];
}

interface Call extends Place {
  name: string;
  locals: Variable[];
}

interface Standing {
  thread: number;
  is_alive: boolean;
  holds: string[];
  waits: string | null;
  blockers: string[];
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
  steps: { state: string; variables: Record<string, string>; moves: (Place & { thread: string; rule: string })[] }[];
}

interface SourceFile {
  name: string;
  text: string | null;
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
  job: Job;
}

interface Field {
  name: string;
  type: string;
  is_static: boolean;
  subject: string | null;
}
