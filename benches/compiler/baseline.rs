//! The plain way to get a table from Z3: one bit-vector query for each cell and candidate result.

use serde_json::Value;

use super::sources::{WRITTEN, is_test};

/// A script for one z3 process, and the answers that basl's `operations` predict.
pub fn queries(tokens: usize, operations: &Value) -> (String, Vec<&'static str>) {
    let mut script = "(set-logic QF_BV)\n".to_owned();
    script += "(declare-const a (_ BitVec 32)) (declare-const b (_ BitVec 32))\n";
    for token in 0..tokens {
        let test = match token {
            0 => "(bvslt n (_ bv0 32))".to_owned(),
            _ if token == tokens - 1 => format!("(bvsge n (_ bv{} 32))", token - 1),
            _ => format!("(= n (_ bv{} 32))", token - 1),
        };
        script += &format!("(define-fun K{token} ((n (_ BitVec 32))) Bool {test})\n");
    }
    script += "(define-fun TRUE ((t Bool)) Bool t) (define-fun FALSE ((t Bool)) Bool (not t))\n";
    let mut expected = Vec::new();
    for (name, _, function) in WRITTEN {
        let candidates: Vec<_> = match is_test(name) {
            true => vec!["TRUE".to_owned(), "FALSE".to_owned()],
            false => (0..tokens).map(|token| format!("K{token}")).collect(),
        };
        let is_defined = if matches!(name, "div" | "rem") { "(not (K1 b))" } else { "true" };
        for cell in operations[name].as_array().unwrap() {
            let [left, right] = [0, 1].map(|i| cell["args"][i].as_str().unwrap());
            for candidate in &candidates {
                script += &format!(
                    "(push) (assert (and ({left} a) ({right} b) {is_defined} \
                     ({candidate} ({function} a b)))) (check-sat) (pop)\n"
                );
                let is_result = cell["results"].as_array().unwrap().iter().any(|r| r == candidate);
                expected.push(if is_result { "sat" } else { "unsat" });
            }
        }
    }
    (script, expected)
}

/// Whether two multiples of 10 can have a sum that ends in 2. They cannot.
pub fn residue_query(seconds: u32) -> String {
    let has = |value: &str, residue| format!("(= (bvsmod {value} (_ bv10 64)) (_ bv{residue} 64))");
    format!(
        "(set-option :timeout {seconds}000) (set-logic QF_BV)\n\
         (declare-const a (_ BitVec 64)) (declare-const b (_ BitVec 64))\n\
         (assert (and {} {} {})) (check-sat)\n",
        has("a", 0),
        has("b", 0),
        has("(bvadd a b)", 2)
    )
}
