//! Accesses that order less than volatile ones, and races by default.

use crate::programs::{check_verdicts, class, violated};

#[test]
fn each_program_gets_its_verdict_with_and_without_reductions() {
    check_verdicts("orders");
}

const TWO_RACES: &str = "static int hits, misses;
    static void count() { hits++; misses++; }
    public static void main(String[] args) throws Exception {
        Thread other = new Thread(A::count);
        other.start();
        count();
        other.join();
        assert hits == 2;
    }";

#[test]
fn a_race_does_not_hide_its_failure_and_all_lists_every_field() {
    let sandbox = class(TWO_RACES);
    for flags in ["", "--without quick", "--engine spin"] {
        let results = sandbox.json(&format!("verify A.java {flags}"))["results"].clone();
        assert_eq!([&results[0]["verdict"], &results[3]["verdict"]], ["violated"; 2], "{flags}");
    }
    for flags in ["", "--without quick"] {
        let report = sandbox.json(&format!("verify A.java --all {flags}"));
        let said = report["results"][3]["violations"].to_string();
        assert!(said.contains("A.hits is") && said.contains("A.misses is"), "{said}");
    }
}

#[test]
fn a_proof_names_the_races_that_are_accepted() {
    let sandbox = class(TWO_RACES);
    sandbox.write("one.prop", "accept race A.hits;\n");
    assert_eq!(violated(&sandbox.json("verify A.java one.prop --check race")), "race");
    sandbox.write("both.prop", "accept race A.hits;\naccept race A.misses;\n");
    let report = sandbox.json("verify A.java both.prop --check race");
    assert_eq!(report["verdict"], "holds");
    let assumptions = report["results"][0]["assumptions"].to_string();
    assert!(assumptions.contains("A.hits") && assumptions.contains("A.misses"), "{assumptions}");
    for wrong in
        ["accept race A.hit;", "accept race B.hits;", "accept races A.hits;", "accept race A;"]
    {
        sandbox.write("wrong.prop", wrong);
        sandbox.basl("verify A.java wrong.prop").expect(2);
    }
}
