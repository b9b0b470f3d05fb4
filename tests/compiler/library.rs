//! Instances, products, defined operations, and the standard library.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::Value;

use crate::oracle::{BINARY, Integers, Model, seeds};
use crate::sandbox::{ROOT, Run, Sandbox, codes, project_file, project_files};
use crate::{abstraction, range};

fn table(source: &str) -> Value {
    let mut report = Sandbox::with("a.basl", source).json("table a.basl");
    assert_eq!(report["verdict"], "holds", "{source}\n{report}");
    report["abstractions"].take()
}

/// Compares an operation with `apply` on all `values`. It gives the result's token and whether it
/// overflowed, or `None` for a trap.
#[track_caller]
fn assert_exact(
    cells: &Value,
    operands: [&[(i128, String)]; 2],
    apply: impl Fn(i128, i128) -> Option<(String, bool)>,
) {
    for cell in cells.as_array().unwrap() {
        let values = |i: usize| {
            operands[i]
                .iter()
                .filter(move |(_, token)| cell["args"].get(i).is_none_or(|a| a == token))
        };
        let all: Vec<_> =
            values(0).flat_map(|(a, _)| values(1).map(|(b, _)| apply(*a, *b))).collect();
        let set =
            |tokens: Vec<&str>| tokens.into_iter().map(str::to_owned).collect::<BTreeSet<_>>();
        let listed = |key: &str| {
            set(cell[key].as_array().unwrap().iter().map(|t| t.as_str().unwrap()).collect())
        };
        let results = set(all.iter().flatten().map(|(token, _)| &**token).collect());
        let plain = set(all
            .iter()
            .flatten()
            .filter(|(_, overflows)| !overflows)
            .map(|(token, _)| &**token)
            .collect());
        assert_eq!(
            (listed("results"), listed("overflow_only")),
            (results.clone(), &results - &plain),
            "{cell}"
        );
        assert_eq!(cell["traps"], all.contains(&None), "{cell}");
    }
}

fn classified(ty: Integers, token: impl Fn(i128) -> String) -> Vec<(i128, String)> {
    ty.values().map(|n| (n, token(n))).collect()
}

#[test]
fn an_instance_has_the_tables_of_the_same_abstraction_written_out() {
    let instance = table("abstraction A extends int = Range(0, 4);").to_string();
    let names = ["BELOW", "N0", "N1", "N2", "N3", "N4", "ABOVE"];
    let renamed =
        (0..).zip(names).fold(instance, |text, (i, name)| text.replace(name, &format!("K{i}")));
    let renamed: Value = serde_json::from_str(&renamed).unwrap();
    assert_eq!(renamed[0]["operations"], table(&range("int", 7))[0]["operations"]);
}

#[test]
fn the_standard_integer_abstractions_mean_what_they_say() {
    let ty = Integers { signed: true, bits: 8 };
    let number = |n: i128| n.to_string().replace('-', "_MINUS_");
    let cases: [(&str, &dyn Fn(i128) -> String); 9] = [
        ("Point", &|_| "POINT".into()),
        ("Signs", &|n| ["NEG", "ZERO", "POS"][(n.signum() + 1) as usize].into()),
        ("EvenOdd", &|n| ["EVEN", "ODD"][(n & 1) as usize].into()),
        ("Modulo(7)", &|n| format!("R{}", n.rem_euclid(7))),
        ("Set({MIN, 9}, -3)", &|n| {
            if [-128, 9, -3].contains(&n) { format!("N{}", number(n)) } else { "OTHER".into() }
        }),
        ("Intervals(-5, 1 << 4)", &|n| {
            [-5, 16]
                .into_iter()
                .find(|&c| n < c)
                .map_or("REST".into(), |c| format!("BELOW{}", number(c)))
        }),
        ("Mask(0x52)", &|n| format!("B{}", n & 0x52)),
        ("Mask(MIN | 6)", &|n| format!("B{}", number(n & (-128 | 6)))),
        ("Mask(0xC1)", &|n| format!("B{}", n & 0xC1)),
    ];
    for (instance, token) in cases {
        let (operations, values) = (
            &table(&format!("abstraction A extends byte = {instance};"))[0]["operations"],
            classified(ty, token),
        );
        for name in ["add", "mul", "rem"] {
            assert_exact(&operations[name], [&values; 2], |a, b| {
                ty.apply(name, a, b).map(|(n, o)| (token(n), o))
            });
        }
    }
}

#[test]
fn a_product_has_exactly_the_pairs_that_occur_and_their_best_table() {
    for seed in seeds(12) {
        let rng = &mut Rng::with_seed(seed);
        let ty = Integers::random(8, rng);
        let [left, right] = [(); 2].map(|()| Model::total(ty, 2, rng));
        let product = format!("abstraction P extends {ty} = L * R;");
        let product = &table(&(product + &left.source("L", "") + &right.source("R", "")))[0];
        let token = |n| format!("K{}_K{}", left.token_of(n).unwrap(), right.token_of(n).unwrap());
        let values = classified(ty, token);
        let tokens: BTreeSet<_> = values.iter().map(|(_, token)| token).collect();
        assert_eq!(product["tokens"], serde_json::json!(tokens));
        let (name, _) = BINARY[rng.usize(..BINARY.len())];
        assert_exact(&product["operations"][name], [&values; 2], |a, b| {
            ty.apply(name, a, b).map(|(n, o)| (token(n), o))
        });
    }
}

#[test]
fn defined_operations_and_conversions_agree_with_brute_force() {
    for seed in seeds(12) {
        let rng = &mut Rng::with_seed(seed);
        let [first, other] = [(); 2].map(|()| Model::total(Integers::random(8, rng), 2, rng));
        let (ty, (name, symbol), constant) =
            (first.ty, BINARY[rng.usize(..BINARY.len())], first.ty.draw(rng));
        let members = format!(
            "convert to B; operation left(a) = {constant} {symbol} a; operation right(a) = a {symbol} {constant};
             operation max(a, b) = a > b ? a : b;
             operation saturated(a, b) = (integral) a + b > MAX ? MAX : (integral) a + b < MIN ? MIN : a + b;
             operation below(a, b: B) = (long) a < (long) b;"
        );
        let operations =
            &table(&(first.source("A", &members) + &other.source("B", "")))[0]["operations"];
        let [token, other_token] =
            [&first, &other].map(|model| move |n| format!("K{}", model.token_of(n).unwrap()));
        let (values, others, none) =
            (classified(ty, token), classified(other.ty, other_token), [(0, String::new())]);
        let result = |a, b| ty.apply(name, a, b).map(|(n, overflows)| (token(n), overflows));
        let (least, most) = ty.values().into_inner();
        assert_exact(&operations["left"], [&values, &none], |a, _| result(constant, a));
        assert_exact(&operations["right"], [&values, &none], |a, _| result(a, constant));
        assert_exact(&operations["toB"], [&values, &none], |a, _| {
            other.ty.apply("add", a, 0).map(|(n, o)| (other_token(n), o))
        });
        assert_exact(&operations["max"], [&values; 2], |a, b| Some((token(a.max(b)), false)));
        assert_exact(&operations["saturated"], [&values; 2], |a, b| {
            Some((token((a + b).clamp(least, most)), false))
        });
        assert_exact(&operations["below"], [&values, &others], |a, b| {
            Some(((a < b).to_string().to_uppercase(), false))
        });
    }
}

#[test]
fn the_whole_standard_library_is_proved_without_a_warning() {
    let source = project_file("stdlib-abstractions/instances/all.basl");
    let sandbox = Sandbox::with("all.basl", &source);
    assert_eq!(sandbox.basl("table all.basl --format short").expect(0).stderr, "");
    for entry in sandbox.json("library")["library"].as_array().unwrap() {
        let name = entry["name"].as_str().unwrap();
        let is_used = source.split([' ', '(', ';']).any(|word| word == name)
            || name == "Item"
            || entry["kind"] == "typestate"
            || project_file("tests/compiler/domains.rs").contains(&format!("\"{name}\""));
        assert!(is_used && entry["doc"] != "", "{name}");
    }
}

/// The text of `src/program/stdlib/tables.rs`.
fn packed_tables() -> String {
    let mut arms = String::new();
    let instances = table(&project_file("stdlib-abstractions/instances/engines.basl"));
    for instance in instances.as_array().unwrap() {
        let ty = instance["type"].as_str().unwrap();
        let definition = &instance["name"].as_str().unwrap()[ty.len()..];
        let bit = |name: &Value| {
            let token = instance["tokens"].as_array().unwrap().iter().position(|t| t == name);
            let truth = ["TRUE", "FALSE"].iter().position(|truth| name == truth);
            1u8.checked_shl(token.or(truth).unwrap() as u32).expect("a byte holds 8 tokens")
        };
        let bits = |names: &Value| names.as_array().unwrap().iter().map(bit).sum::<u8>();
        let pack = |cell: &Value| {
            assert_eq!(cell["widened"], false);
            [bits(&cell["results"]), bits(&cell["overflow_only"]), u8::from(cell["traps"] == true)]
        };
        for (op, cells) in instance["operations"].as_object().unwrap() {
            let cells: Vec<_> = cells.as_array().unwrap().iter().map(pack).collect();
            arms += &format!("        ({definition:?}, {ty:?}, {op:?}) => &{cells:?},\n");
        }
    }
    format!(
        "// @generated from engines.basl by tests/compiler/library.rs. Edit those, not this.

/// Each cell has a bit for each result, a bit for each that needs an overflow, and 1 if it traps.
pub(super) fn packed(abstraction: &str, ty: &str, op: &str) -> Option<&'static [[u8; 3]]> {{
    Some(match (abstraction, ty, op) {{
{arms}        _ => return None,
    }})
}}
"
    )
}

#[test]
fn the_committed_tables_are_up_to_date() {
    crate::check_committed("src/program/stdlib/tables.rs", &packed_tables(), "committed_tables");
}

#[test]
fn the_standard_library_and_the_examples_are_formatted() {
    let files =
        ["stdlib-abstractions", "examples"].map(|folder| project_files(folder, "basl")).concat();
    Run::of(Sandbox::new().basl_command("fmt --check").args(files).current_dir(ROOT)).expect(0);
}

#[test]
fn a_definition_hides_the_standard_one_but_can_still_extend_it() {
    let signs =
        abstraction("int", "LOW, HIGH", "n < 9 -> LOW; _ -> HIGH;", "").replace(" A ", " Signs ");
    let tables = table(&format!("{signs} abstraction EvenOdd extends long = EvenOdd * Signs;"));
    assert_eq!(
        tables[1]["tokens"],
        serde_json::json!(["EVEN_LOW", "EVEN_HIGH", "ODD_LOW", "ODD_HIGH"])
    );
}

#[test]
fn what_would_expand_past_the_limits_is_refused() {
    let doubling: String =
        (0..60).map(|i| format!("abstraction D{}<N> extends N = D{i} * D{i};\n", i + 1)).collect();
    let cubed = "(_, _) -> T for i in 0..60000 for j in 0..60000 for k in 0..60000 if i < 0;";
    for source in [
        "abstraction A extends int = Range(0, 1000000000);".to_owned(),
        "abstraction A extends int = Range(0, 254);".to_owned(),
        "abstraction A extends long = Modulo(1 << 62);".to_owned(),
        "abstraction A extends long = Mask(0xFFFFFFFF);".to_owned(),
        "abstraction A extends int = Modulo(100) * Modulo(99);".to_owned(),
        "abstraction A extends integral = Set((1 << 8000) * (1 << 8000));".to_owned(),
        "abstraction A extends int = Range(0, 99) begin operation f(a, b, c) = a; end".to_owned(),
        format!("abstraction D0<N> extends N = Point;\n{doubling}abstraction A extends int = D60;"),
        abstraction("int", "ANY", "_ -> ANY;", &format!("operator + add begin {cubed} end")),
    ] {
        assert_eq!(
            codes(&Sandbox::with("a.basl", &source).json("check a.basl")),
            ["E0005"],
            "{source}"
        );
    }
}

#[test]
fn literals_take_the_type_of_what_they_meet() {
    let tables = table(
        "abstraction A extends float = Point begin operation pick(a, c: boolean): D = (double) (c ? 0.1 : 0.3); end
         abstraction B extends byte = Point begin operation sum(a): I = (int) (100 + 100); end
         abstraction D extends double = Set(0.1, 1 / 2); abstraction I extends int = Signs;",
    );
    assert_eq!(tables[0]["operations"]["pick"][0]["results"][0], "N0_POINT_1");
    assert_eq!(tables[1]["operations"]["sum"][0]["results"][0], "POS");
    assert_eq!(tables[2]["tokens"][1], "N0_POINT_5");
}

#[test]
fn a_product_of_objects_keeps_its_factors_values() {
    let tables = table("abstraction A extends List = BoundedSize(1) * Contains;");
    assert_eq!(tables[0]["operations"]["size"][1]["results"], serde_json::json!(["return N1"]));
}
