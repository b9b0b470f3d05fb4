//! Tables on floats, against the processor's own arithmetic.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::Value;

use crate::oracle::{BINARY, seeds};
use crate::sandbox::Sandbox;

const TOKENS: [&str; 8] = ["NAN", "REST", "AT0", "AT1", "AT2", "TO0", "TO1", "TO2"];

/// Checks both that every sampled result is in its cell, and that every result in a cell happens.
macro_rules! agrees_with_the_processor {
    ($($test:ident: $ty:ident $bits:ident),*) => {$(
        #[test]
        fn $test() {
            for seed in seeds(2) {
                let rng = &mut Rng::with_seed(seed);
                let special = [0.0, 1.0, 0.1, 3.0, 16_777_216.0, $ty::MIN_POSITIVE, $ty::MAX, $ty::from_bits(1)];
                let draw = |rng: &mut Rng| {
                    let x = match rng.u8(..4) {
                        0 => $ty::from_bits(rng.$bits(..)),
                        1 => $ty::from(rng.i16(..)) / 64.0,
                        _ => rng.choice(special).unwrap(),
                    };
                    if rng.bool() { x } else { -x }
                };
                let mut cuts: Vec<_> = (0..3).map(|_| draw(rng)).filter(|x| x.is_finite()).collect();
                cuts.sort_by($ty::total_cmp);
                let token = |x: $ty| match cuts.iter().position(|&cut| x <= cut) {
                    _ if x.is_nan() => "NAN".to_owned(),
                    Some(i) if x == cuts[i] => format!("AT{i}"),
                    Some(i) => format!("TO{i}"),
                    None => "REST".to_owned(),
                };
                let arm = |(i, cut)| format!("x == {cut:e} -> AT{i}; x < {cut:e} -> TO{i};");
                let source = |members: &str| format!(
                    "abstraction A extends {} begin TOKENS = {{NAN, REST, AT[i] for i in 0..2, TO[i] for i in 0..2}};
                     abstract (x) begin isNaN(x) -> NAN; {} _ -> REST; end convert to Bytes; {members} end
                     abstraction Bytes extends byte = Signs;",
                    stringify!($ty), cuts.iter().enumerate().map(arm).collect::<String>());
                let truth = |holds: bool| holds.to_string().to_uppercase();
                let apply = |name: &str, a: $ty, b: $ty| match name {
                    "add" => token(a + b), "sub" => token(a - b), "mul" => token(a * b),
                    "div" => token(a / b), "rem" => token(a % b), "neg" => token(-a),
                    "eq" => truth(a == b), "ne" => truth(a != b), "lt" => truth(a < b),
                    "le" => truth(a <= b), "gt" => truth(a > b), "ge" => truth(a >= b),
                    _ => ["NEG", "ZERO", "POS"][((a as i32 as i8).signum() + 1) as usize].to_owned(),
                };
                let sandbox = Sandbox::with("a.basl", source(""));
                let operations = sandbox.json("table a.basl")["abstractions"][0]["operations"].take();
                let mut values: Vec<_> = (0..60).map(|_| draw(rng)).chain([$ty::NAN, $ty::INFINITY, $ty::NEG_INFINITY]).collect();
                values.extend(cuts.iter().flat_map(|cut| [cut.next_down(), *cut, cut.next_up()]));
                for (name, cells) in operations.as_object().unwrap() {
                    let listed = listed(cells);
                    for (&a, &b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
                        let arguments = [token(a), token(b)][..cells[0]["args"].as_array().unwrap().len()].join(", ");
                        assert!(listed.contains(&(arguments, apply(name, a, b))), "{name} {a:e} {b:e} in {}", source(""));
                    }
                }
                // Rules that each leave one result out must all be refuted, by values that replay.
                for (name, symbol) in BINARY.into_iter().take(5) {
                    let cells = operations[name].as_array().unwrap().iter().filter(|cell| cell["widened"] == false);
                    let claimed = listed(&cells.cloned().collect());
                    for lost in TOKENS {
                        let expected: BTreeSet<_> = claimed.iter().filter(|(_, result)| result == lost).cloned().collect();
                        let others = TOKENS.into_iter().filter(|&token| token != lost).collect::<Vec<_>>().join(", ");
                        let rules: String = expected.iter().map(|(cell, _)| format!("({cell}) -> {{{others}}};")).collect();
                        sandbox.write("a.basl", source(&format!("operator {symbol} {name} begin {rules} end")));
                        let report = sandbox.json("check a.basl");
                        let shown = report["unsound"].as_array().unwrap().iter().map(|cell| {
                            let [a, b] = [0, 1].map(|i| cell["witness"][i].as_str().unwrap().parse().unwrap());
                            (format!("{}, {}", token(a), token(b)), apply(name, a, b))
                        });
                        assert_eq!(expected, shown.collect(), "{name} in {}", source(""));
                    }
                }
            }
        }
    )*};
}

agrees_with_the_processor!(on_float: f32 u32, on_double: f64 u64);

/// Each cell's arguments, with each of its results.
fn listed(cells: &Value) -> BTreeSet<(String, String)> {
    let names = |list: &Value| -> Vec<_> {
        list.as_array().unwrap().iter().map(|n| n.as_str().unwrap().to_owned()).collect()
    };
    let pairs = |cell: &Value| {
        names(&cell["results"])
            .into_iter()
            .map(|result| (names(&cell["args"]).join(", "), result))
            .collect::<Vec<_>>()
    };
    cells.as_array().unwrap().iter().flat_map(pairs).collect()
}
