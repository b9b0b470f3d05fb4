//! Programs with too many states to store: late bugs are found, and the rest is accounted for.

use crate::programs::{compiled, programs, verify};

#[test]
fn a_bug_after_a_thousand_rounds_needs_no_stored_states() {
    let all = programs("long");
    let sandbox = compiled(&all);
    for (name, _) in &all {
        for sampling in ["pct", "pos"] {
            let flags = format!(
                "--without {sampling} --check assertion --check exception --check deadlock --memory 1 -- 1000"
            );
            assert_eq!(
                sandbox.json(&verify(name, &flags))["verdict"],
                "violated",
                "{name} {sampling}"
            );
        }
    }
}

/// Two threads take turns to count, from the round that is given on. Only the last change of turn
/// can be free, so reaching a target takes two preemptions fewer than that.
const TURNS: &str = "class Turns {
    static volatile int count, noise;
    static void play(int parity, int first, int target) {
        for (int round = 0; round < 30; round++) {
            noise = (31 * noise + round + parity) % 1000003;
            assert noise >= 0;
            int seen = count;
            if (round >= first && seen % 2 == parity) {
                assert seen + 1 < target;
                count = seen + 1;
            }
        }
    }
    public static void main(String[] args) {
        int first = Integer.parseInt(args[0]), target = Integer.parseInt(args[1]);
        new Thread(() -> play(1, first, target)).start();
        play(0, first, target);
    }
}";

#[test]
fn a_search_that_is_cut_off_says_how_many_preemptions_are_safe() {
    let sandbox = compiled(&[("Turns".to_owned(), TURNS.to_owned())]);
    let outcome = |target: u64| {
        let flags = format!("--check assertion --without quick --memory 8 -- 25 {target}");
        let report = sandbox.json(&verify("Turns", &flags));
        (report["verdict"].as_str().unwrap().to_owned(), report["results"][0].clone())
    };
    let (verdict, result) = outcome(100);
    let safe = result["safe_preemptions"].as_u64().unwrap_or_else(|| panic!("{result}"));
    assert!(verdict == "unknown" && safe > 0);
    assert!(
        result["reason"]
            .as_str()
            .unwrap()
            .contains(&format!("any schedule with up to {safe} preemption"))
    );
    assert_eq!(outcome(safe + 2).0, "violated");
}
