use fastrand::Rng;

use crate::oracle::{BINARY, Integers, Model, seeds};
use crate::sandbox::{Sandbox, codes};
use crate::{SCHOOL_SIGNS, abstraction};

/// Fixes the rules for `+` on the signs of an int.
#[track_caller]
fn check(rules: &str, expected: &str) {
    let source = |rules| {
        let arms = "n < 0 -> NEG; n == 0 -> ZERO; _ -> POS;";
        abstraction("int", "NEG, ZERO, POS", arms, &format!("operator + add begin\n{rules}\nend"))
    };
    let sandbox = Sandbox::with("a.basl", source(rules));
    sandbox.basl("fix a.basl").expect(0);
    assert_eq!(sandbox.read("a.basl"), source(expected));
    sandbox.basl("check a.basl").expect(0);
}

#[test]
fn only_the_result_changes() {
    check(
        "\t( POS,POS )   ->  /* why */ POS ; // surely",
        "\t( POS,POS )   ->  /* why */ {NEG, POS} ; // surely",
    );
}

#[test]
fn a_general_rule_keeps_the_cells_where_it_is_right() {
    check(
        "  (POS, _) -> POS;",
        "  (POS, NEG) -> {NEG, ZERO, POS};\n  (POS, POS) -> {NEG, POS};\n  (POS, _) -> POS;",
    );
}

#[test]
fn sound_rules_are_left_alone() {
    check("(ZERO, ZERO) -> T;", "(ZERO, ZERO) -> T;");
}

#[test]
fn a_file_with_an_error_is_left_alone() {
    let broken = SCHOOL_SIGNS.replace("(x, ZERO)", "(x, ZERO");
    let sandbox = Sandbox::with("a.basl", &broken);
    assert_eq!(codes(&sandbox.json("fix a.basl")), ["E0103"]);
    assert_eq!(sandbox.read("a.basl"), broken);
}

#[test]
fn what_no_rule_can_mend_is_still_reported() {
    let source = SCHOOL_SIGNS.replace("abstract (n)", "DEFAULT = POS; abstract (n)");
    let sandbox = Sandbox::with("a.basl", source);
    assert_eq!(codes(&sandbox.json("fix a.basl")), ["E0303"]);
    assert!(sandbox.read("a.basl").contains("(POS, POS) -> {NEG, POS};"));
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::with("real/a.basl", SCHOOL_SIGNS);
    fs::set_permissions(sandbox.path("real/a.basl"), Permissions::from_mode(0o640)).unwrap();
    symlink("real/a.basl", sandbox.path("link.basl")).unwrap();
    sandbox.basl("fix link.basl").expect(0);
    sandbox.basl("check real/a.basl").expect(0);
    assert!(sandbox.path("link.basl").is_symlink());
    assert_eq!(sandbox.path("real/a.basl").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(sandbox.list("real"), ["a.basl"]);
}

#[test]
fn random_rules_are_mended_to_cover_brute_force() {
    for seed in seeds(25) {
        let rng = &mut Rng::with_seed(seed);
        let model = Model::total(Integers::random(8, rng), 1, rng);
        let (name, symbol) = BINARY[rng.usize(..BINARY.len())];
        let tokens = model.inhabited();
        let rule = |_| {
            let [a, b, c] = [(); 3].map(|()| format!("K{}", tokens[rng.usize(..tokens.len())]));
            let (left, right) = match rng.u8(..5) {
                0 => (format!("(x, {b})"), "x".to_owned()),
                1 => (format!("({a}, _)"), c),
                2 => ("(x, y)".to_owned(), format!("{{x, y, {c}}}")),
                _ => (format!("({a}, {b})"), c),
            };
            format!("  {left} -> {right}; // mine\n")
        };
        let rules: String = (0..4).map(rule).collect();
        let source = model.source("A", &format!("operator {symbol} {name} begin\n{rules}end"));
        let sandbox = Sandbox::with("a.basl", &source);
        sandbox.basl("fix a.basl").expect(0);
        assert_eq!(sandbox.read("a.basl").matches("// mine").count(), 4);
        let table = &sandbox.json("table a.basl")["abstractions"][0]["operations"][name];
        for (index, cell) in model.observe(name, &model.samples(rng)).iter().enumerate() {
            let results = table[index]["results"].as_array().unwrap();
            let has = |token: usize| results.contains(&format!("K{token}").into());
            assert!((0..model.tokens).all(|t| cell.results >> t & 1 == 0 || has(t)), "{source}");
        }
    }
}
