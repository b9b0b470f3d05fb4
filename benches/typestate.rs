//! What precision abstraction saves.

use serde_json::Value;

use crate::measure::{Bench, Measure, Section};

const POLICIES: [&str; 3] = ["none", "adaptive", "full"];

/// Where Debian puts them, with their main classes.
const JARS: [(&str, &str); 3] = [
    ("cup", "java_cup.Main"),
    ("jflex", "jflex.Main --classpath /usr/share/java/cup_runtime.jar"),
    ("javacc", "org.javacc.parser.Main"),
];

pub const SECTIONS: &[Section] = &[("jars", jars), ("layers", layers)];

fn verify(bench: &Bench, runs: usize, job: &str) -> (Measure, Value) {
    let (measure, mut report) = bench.json(runs, &format!("verify {job} --stats"));
    (measure, report["results"][0].take())
}

/// Prints each policy's locations and analysis, which must suspect the same lines as `full` unless it is `none`.
fn analyse(bench: &Bench, job: &str) {
    let (_, sizes) = bench.json(1, &format!("extract {job} --emit stats"));
    let size = |policy: &str, key: &str| sizes["locations"][policy][key].as_f64().unwrap();
    let [_, adaptive, full] = POLICIES.map(|policy| {
        let (measure, result) = verify(bench, 3, &format!("{job} --context {policy}"));
        let count = |key: &str| result[key].as_array().unwrap().len();
        println!(
            "    {policy}: {} procedures, {} statements, {:.3e} times fewer than full; analysis {:.3} s; \
             {} sensitive, {} suspects, {} violations, {} possible; {} after {measure}",
            size(policy, "procedures"),
            size(policy, "statements"),
            size("full", "statements") / size(policy, "statements"),
            result["analysis_seconds"].as_f64().unwrap(),
            count("sensitive"),
            result["suspects"],
            count("violations"),
            count("possible"),
            result["verdict"],
        );
        ["suspects", "possible", "verdict"].map(|key| result[key].clone())
    });
    assert_eq!(adaptive, full);
}

fn jars(bench: &Bench) {
    for (name, main) in JARS {
        println!("  {name}");
        analyse(bench, &format!("/usr/share/java/{name}.jar --main {main} --check Streams"));
    }
}

/// Each layer calls the next from two places. None needs its contexts.
fn layered_program(depth: usize) -> String {
    let layer = |at| {
        let call = format!("f{}(in);", at + 1);
        format!(
            "static void f{at}(Reader in) throws IOException {{ if (basl.Verify.choose(0, 1) == 0) {call} else {call} }}\n"
        )
    };
    let layers: String = (0..depth).map(layer).collect();
    format!(
        r#"import java.io.*;
class Layers {{
{layers}
static void f{depth}(Reader in) throws IOException {{ in.read(); }}
static Reader last(Reader in) {{ return in; }}
public static void main(String[] args) throws IOException {{
    Reader a = new StringReader("a"), b = new StringReader("b");
    f0(a);
    a.close();
    last(a);
    last(b).read();
    b.close();
}} }}"#
    )
}

/// The search runs here, for every line, so that the models can be compared.
fn layers(bench: &Bench) {
    bench.write("Layers.java", &layered_program(12));
    let job = "Layers.java --check Streams";
    analyse(bench, job);
    for (runs, engine) in [(3, "builtin"), (1, "spin")] {
        for policy in POLICIES {
            let flags =
                format!("--without dataflow --no-slice --engine {engine} --context {policy}");
            let (measure, result) = verify(bench, runs, &format!("{job} {flags}"));
            let (verdict, states) = (&result["verdict"], &result["states"]);
            println!("    {engine}, {policy}: {verdict}, {states} states, {measure}");
        }
    }
}
