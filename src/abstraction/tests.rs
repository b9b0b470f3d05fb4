//! The prover against brute force, with all its methods and with each one alone.

#[path = "../../tests/support/oracle.rs"]
pub(crate) mod oracle;

use fastrand::Rng;

use super::{
    Abstraction, Findings, Judgement, Question, Scope, Table, check, judge, product_tokens, prove,
};
use crate::base::deadline::Deadline;
use crate::base::diagnostic::{Code, Diagnostics, Verdict};
use crate::base::source::Sources;
use crate::logic::solver::{Effort, Methods};
use crate::syntax::parse;
use crate::typing::{Module, Program};
use oracle::{BINARY, Integers, Model, NoToken, Observed, TESTS, seeds};

const ALL: Methods = Methods { evaluation: true, linear: true, circuits: true };
const LINEAR: Methods = Methods { evaluation: false, linear: true, circuits: false };
const CIRCUITS: Methods = Methods { evaluation: false, linear: false, circuits: true };

fn first_abstraction(text: &str) -> (Abstraction, Sources) {
    let (sources, file) = Sources::of_text("random.basl", text);
    let mut diagnostics = Diagnostics::default();
    let tree = parse(&sources, file, &mut diagnostics);
    let program = Program {
        modules: vec![Module { tree: tree.into(), imports: Vec::new(), is_standard: false }],
    };
    let prover = &mut |factors| product_tokens(&factors, Effort::new(1), Deadline::NEVER);
    let mut abstractions =
        check(&program, &[], &sources, None, prover, &mut diagnostics).abstractions;
    assert_eq!(diagnostics.errors(), 0, "{text}{diagnostics:#?}");
    (abstractions.remove(0), sources)
}

fn findings(text: &str, scope: Scope, methods: Methods) -> (Findings, Abstraction, Sources) {
    let ((abstraction, sources), mut effort) = (first_abstraction(text), Effort::new(1));
    effort.methods = methods;
    (prove(&Question::new(&abstraction, scope, effort), Deadline::NEVER), abstraction, sources)
}

fn compile(text: &str, scope: Scope, methods: Methods) -> (Judgement, Diagnostics, Sources) {
    let ((findings, abstraction, sources), mut diagnostics) =
        (findings(text, scope, methods), Diagnostics::default());
    let judgement = judge(&abstraction, &findings, &sources, &mut diagnostics);
    (judgement, diagnostics, sources)
}

#[test]
fn z3_and_intervals_agree_on_floats_and_casts() {
    let text = "abstraction A extends float begin TOKENS = {NAN, NEG, SMALL, BIG};
        abstract (x) begin isNaN(x) -> NAN; x < 0 -> NEG; x < 1 -> SMALL; _ -> BIG; end
        operator + add begin _ -> T; end test < lt begin _ -> T; end
        operation cut(x) = (float) (byte) x begin _ -> T; end
        operation top(x) = (float) (u32) (double) x begin _ -> T; end end";
    let results = |methods| {
        let (findings, ..) = findings(text, Scope::Claims, methods);
        findings.operations.concat().into_iter().map(|cell| cell.results).collect::<Vec<_>>()
    };
    assert_eq!(results(ALL).len(), 40);
    let pairs: Vec<_> = results(ALL).into_iter().zip(results(CIRCUITS)).collect();
    for (intervals, z3) in &pairs {
        assert!(
            z3.found.is_subset(intervals.found) && intervals.possible().is_subset(z3.possible())
        );
    }
    assert!(pairs.iter().filter(|(intervals, z3)| intervals == z3).count() > 32);
}

/// A table must hold all that the samples show. On 8 bits they show everything, so a cell that is
/// not marked as unsettled must be equal. Returns how many are marked, and how many there are.
fn compare(model: &Model, table: &Table, rng: &mut Rng) -> (usize, usize) {
    let samples = model.samples(rng);
    let (mut unsettled, mut total) = (0, 0);
    for table in &table.operations {
        let observed = model.observe(&table.operation.name, &samples);
        assert_eq!(observed.len(), table.cells.len());
        for (index, (cell, observed)) in table.cells.iter().zip(observed).enumerate() {
            let derived = Observed {
                results: cell.results.words()[0],
                without_overflow: (cell.results - cell.overflow_only).words()[0],
                traps: cell.traps,
            };
            let joined = Observed {
                results: derived.results | observed.results,
                without_overflow: derived.without_overflow | observed.without_overflow,
                traps: derived.traps | observed.traps,
            };
            let expected = if model.ty.bits == 8 && !cell.unsettled { observed } else { joined };
            let (name, arguments) = (&table.operation.name, table.operation.spell_pattern(index));
            assert_eq!(derived, expected, "{name}{arguments} of\n{}", model.source("A", ""));
            (unsettled, total) = (unsettled + usize::from(cell.unsettled), total + 1);
        }
    }
    (unsettled, total)
}

/// Returns the share of cells that were unsettled.
fn derive_and_compare(count: u64, widths: &[u32], depth: u32, methods: Methods) -> f64 {
    let (mut unsettled, mut total) = (0, 0);
    for seed in seeds(count) {
        let rng = &mut Rng::with_seed(seed);
        let bits = widths[seed as usize % widths.len()];
        let model = Model::total(Integers::random(bits, rng), depth, rng);
        let (judgement, diagnostics, _) = compile(&model.source("A", ""), Scope::Tables, methods);
        if let Some(table) = judgement.table {
            let (marked, all) = compare(&model, &table, rng);
            (unsettled, total) = (unsettled + marked, total + all);
        } else if bits == 8 {
            assert_eq!(diagnostics.verdict(), Verdict::Unknown, "{}", model.source("A", ""));
            assert!(!methods.evaluation, "{}", model.source("A", ""));
        }
    }
    unsettled as f64 / total as f64
}

#[test]
fn tables_on_8_bits_are_exactly_those_of_brute_force() {
    assert_eq!(derive_and_compare(60, &[8], 2, ALL), 0.0);
}

#[test]
fn the_linear_encoding_alone_agrees_with_brute_force() {
    assert!(derive_and_compare(6, &[8], 1, LINEAR) < 0.2);
}

#[test]
fn the_bit_vector_encoding_alone_agrees_with_brute_force() {
    assert!(derive_and_compare(6, &[8], 2, CIRCUITS) < 0.01);
}

#[test]
fn tables_on_wide_types_hold_every_sampled_result() {
    assert!(derive_and_compare(16, &[16, 32, 64, 0], 1, ALL) < 0.05);
}

#[test]
fn tables_of_masks_are_those_of_brute_force() {
    for seed in seeds(40) {
        let rng = &mut Rng::with_seed(seed);
        let bits = [8, 8, 8, 8, 8, 8, 16, 32][seed as usize % 8];
        let model = Model::of_masks(Integers::random(bits, rng), rng);
        let (judgement, ..) = compile(&model.source("A", ""), Scope::Tables, ALL);
        let (unsettled, _) = compare(&model, &judgement.table.unwrap(), rng);
        assert!(bits > 8 || unsettled == 0, "{}", model.source("A", ""));
    }
}

/// Multiples of three make no blocks, so the cell is left to factorisation.
#[test]
fn products_that_must_hit_one_value_are_those_of_brute_force() {
    for seed in seeds(30) {
        let rng = &mut Rng::with_seed(seed);
        let ty = Integers::random(16, rng);
        let starts = [rng.i128(100..300), rng.i128(600..900) * if ty.signed { -1 } else { 1 }];
        let [lefts, rights] = starts.map(|start| (start..start + 240).filter(|n| n % 3 == 0));
        let first = rng.i128(1200..30_000);
        let text = format!(
            "abstraction A extends {ty} begin TOKENS = {{F0, F1, P[k] for k in 0..29, REST}};
             abstract (n) begin
               n % 3 == 0 && {0} <= n && n < {0} + 240 -> F0;
               n % 3 == 0 && {1} <= n && n < {1} + 240 -> F1;
               n == {first} + k -> P[k] for k in 0..29; _ -> REST; end
             operator * mul begin (F0, F1) -> T; end end",
            starts[0], starts[1]
        );
        let products = lefts.flat_map(|a| rights.clone().map(move |b| ty.apply("mul", a, b)));
        let offsets = products.map(|product| product.unwrap().0 - first);
        let hits = offsets.filter(|k| (0..30).contains(k)).map(|k| k as usize + 2);
        let (findings, ..) = findings(&text, Scope::Claims, ALL);
        let results = findings.operations.concat()[1].results.possible();
        assert_eq!(results & (2..32).collect(), hits.collect(), "{text}");
    }
}

#[test]
fn a_time_out_names_a_cell_and_its_operation() {
    let (abstraction, sources) = first_abstraction(
        "abstraction A extends int begin TOKENS = {NEG, REST};
         abstract (n) begin n < 0 -> NEG; _ -> REST; end
         operator / div begin (REST, NEG) -> T; end end",
    );
    let question = Question::new(&abstraction, Scope::Claims, Effort::new(1));
    let findings = prove(&question, Deadline::after(std::time::Duration::ZERO));
    let mut diagnostics = Diagnostics::default();
    judge(&abstraction, &findings, &sources, &mut diagnostics);
    assert!(format!("{diagnostics:?}").contains("the cell (REST, NEG) of `div` was not decided"));
}

#[test]
fn facts_about_a_function_are_those_of_brute_force() {
    for (seed, methods) in seeds(300).zip([ALL, LINEAR, CIRCUITS].into_iter().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let model = Model::arbitrary(Integers::random(8, rng), 3, rng);
        let (default, single) = (rng.usize(..model.tokens), rng.usize(..model.tokens));
        let text = model.source("A", &format!("DEFAULT = K{default}; ONE2ONE = {{K{single}}};"));
        let (_, diagnostics, sources) = compile(&text, Scope::Claims, methods);
        let diagnostics = diagnostics.in_order(&sources);
        let reported = |code| diagnostics.iter().filter(|found| found.code == code).count();
        let tokens: Vec<_> = model.ty.values().map(|n| model.token_of(n)).collect();
        let size = |token| tokens.iter().filter(|&&found| found == token).count();
        if reported(Code::Undecided) > 0 {
            assert!(!methods.evaluation, "{text}");
        } else if reported(Code::GuardTraps) > 0 {
            assert!(size(Err(NoToken::Trap)) > 0, "{text}");
        } else if reported(Code::ValueWithoutToken) > 0 {
            assert!(size(Err(NoToken::NoArm)) > 0, "{text}");
        } else {
            assert!(tokens.iter().all(Result::is_ok), "{text}");
            let is_wrong = model.token_of(0) != Ok(default);
            assert_eq!(reported(Code::WrongDefault) > 0, is_wrong, "{text}");
            assert_eq!(reported(Code::WrongOneToOne) > 0, size(Ok(single)) != 1, "{text}");
            let empty = (0..model.tokens).filter(|&token| size(Ok(token)) == 0);
            assert!(reported(Code::EmptyToken) <= empty.count(), "{text}");
        }
    }
}

/// A block with one rule for each cell that has values.
fn block(model: &Model, (name, symbol): (&str, &str), cells: &[u64]) -> String {
    let is_test = TESTS.contains(&(name, symbol));
    let spell =
        |bit: usize| if is_test { ["TRUE", "FALSE"][bit].to_owned() } else { format!("K{bit}") };
    let rule = |(index, results): (usize, &u64)| {
        let results: Vec<_> = (0..64).filter(|bit| results >> bit & 1 == 1).map(spell).collect();
        let (row, column) = (index / model.tokens, index % model.tokens);
        let left = if cells.len() == model.tokens {
            format!("K{column}")
        } else {
            format!("K{row}, K{column}")
        };
        format!("({left}) -> {{{}}};\n", results.join(", "))
    };
    let tokens = model.inhabited();
    let has_values = |&(index, _): &(usize, _)| {
        tokens.contains(&(index % model.tokens))
            && (cells.len() == model.tokens || tokens.contains(&(index / model.tokens)))
    };
    let rules: String = cells.iter().enumerate().filter(has_values).map(rule).collect();
    format!("{} {symbol} {name} begin\n{rules}end", if is_test { "test" } else { "operator" })
}

#[test]
fn every_corrupted_cell_is_refuted_with_a_true_witness() {
    for seed in seeds(3) {
        let rng = &mut Rng::with_seed(seed);
        let model = Model::total(Integers::random(8, rng), 1, rng);
        let samples = model.samples(rng);
        for operation @ (op, _) in
            BINARY.into_iter().chain(TESTS).chain([("neg", "-"), ("not", "~")])
        {
            let right: Vec<_> = model.observe(op, &samples).iter().map(|c| c.results).collect();
            let judge = |cells: &[u64]| {
                compile(&model.source("A", &block(&model, operation, cells)), Scope::Claims, ALL)
            };
            let (_, diagnostics, _) = judge(&right);
            assert_eq!(diagnostics.verdict(), Verdict::Holds);
            // Every cell that has the token loses it, so that each of its results is tried.
            for lost in 0..model.tokens {
                let wrong: Vec<_> = right.iter().map(|results| results & !(1 << lost)).collect();
                let (judgement, diagnostics, _) = judge(&wrong);
                let corrupted = (0..right.len()).filter(|&cell| wrong[cell] != right[cell]).count();
                assert_eq!(judgement.unsound.len(), corrupted, "{}", model.source("A", op));
                assert_eq!(diagnostics.verdict() == Verdict::Violated, corrupted > 0);
                for cell in judgement.unsound {
                    let values: Vec<i128> =
                        cell.witness.iter().map(|n| n.parse().unwrap()).collect();
                    let name = |&n: &i128| format!("K{}", model.token_of(n).unwrap());
                    assert_eq!(values.iter().map(name).collect::<Vec<_>>(), cell.args);
                    let (result, _) =
                        model.ty.apply(op, values[0], values[values.len() - 1]).unwrap();
                    let found = match TESTS.contains(&operation) {
                        true => ["FALSE", "TRUE"][result as usize].to_owned(),
                        false => name(&result),
                    };
                    assert_eq!(cell.missing, [found]);
                }
            }
        }
    }
}
