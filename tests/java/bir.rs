//! The text form of models.

use fastrand::Rng;

use crate::mangle::mangle;
use crate::programs::{compiled, programs};
use crate::sandbox::{Sandbox, check_snapshots, codes, project_file};
use crate::seeds::seeds;

const FRAGMENTS: &str = "proc record array const global method on field local line catch goto if return end \
    atomic volatile ref int long null lock unlock enlist relock await once call new get put %1 %this @0 @1 \
    L1 L1: 0 -1 1L 0.5D 0x7fF ( ) , : = -> { } \" ` \\ é \x1b[2J";

#[test]
fn a_model_prints_and_parses_back() {
    let mut all = programs("sequential");
    all.retain(|(name, _)| {
        ["Conversions", "Enums", "Lambdas", "Maths", "Strings", "Switches"].contains(&name.as_str())
    });
    let odd = "class Odd { static int é; static void a(int ü) { é = ü; } static void a(long $) { }
        public static void main(String[] x) { a(\"\\ud800`\\\"\\\\\\n\".length()); a((long) (x.length * Float.NaN / 1e-300)); } }";
    all.push(("Odd".into(), odd.into()));
    let sandbox = compiled(&all);
    for (name, _) in all {
        sandbox.basl(&format!("extract out/{name}.class -o a.bir")).expect(0);
        assert!(sandbox.basl("extract a.bir").expect(0).stdout == sandbox.read("a.bir"), "{name}");
    }
}

#[test]
fn a_model_gives_the_trace_of_its_program() {
    let sandbox = Sandbox::with("Bank.java", project_file("examples/java/Bank.java"));
    sandbox.basl("extract Bank.java --emit bir -o bank.bir").expect(0);
    assert_eq!(
        sandbox.basl("verify bank.bir").expect(1).shown(),
        sandbox.basl("verify Bank.java").shown()
    );
}

#[test]
fn snapshots() {
    check_snapshots("java/fail", "bir", "verify", |code| code >= 2);
}

#[test]
fn no_damaged_model_makes_it_panic() {
    let sandbox = compiled(&[("Pipeline".into(), project_file("examples/java/Pipeline.java"))]);
    let whole = sandbox.basl("extract out -- 1").expect(0).stdout;
    for seed in seeds(200) {
        let rng = &mut Rng::with_seed(seed);
        // Whole lines out of place mostly still parse, and so reach the checker.
        let mut lines: Vec<_> = whole.lines().collect();
        let commands: Vec<_> =
            (1..lines.len()).filter(|&at| lines[at].starts_with("    ")).collect();
        for &at in rng.choose_multiple(&commands, 3) {
            match rng.bool() && lines[at - 1].starts_with("    ") {
                true => lines.swap(at - 1, at),
                false if !lines[at].contains('=') => lines[at] = "",
                false => {}
            }
        }
        let text = if seed % 2 == 0 {
            mangle(&whole, FRAGMENTS, rng)
        } else {
            lines.join("\n").into_bytes()
        };
        sandbox.write("a.bir", text);
        let report = sandbox.json("verify a.bir --timeout 0.3 --memory 50");
        assert!(!codes(&report).contains(&"E0006"), "seed {seed}");
    }
}
