//! With `--timeout 0` the solver never runs, so an answer can only have come from the cache.

use std::fs;

use crate::sandbox::Sandbox;
use crate::{SCHOOL_SIGNS, SIGNS};

#[test]
fn an_unchanged_file_is_answered_without_the_solver() {
    for (source, command) in [(SIGNS, "table"), (SIGNS, "build"), (SCHOOL_SIGNS, "check")] {
        let sandbox = Sandbox::with("a.basl", source);
        let proved = sandbox.json(&format!("{command} a.basl"));
        assert_eq!(sandbox.json(&format!("{command} a.basl --timeout 0")), proved);
        sandbox.basl(&format!("{command} a.basl --timeout 0 --no-cache")).expect(3);
    }
}

#[test]
fn a_proof_is_not_reused_for_another_question() {
    let sound = SCHOOL_SIGNS.replace("-> POS;\n      end\n  end", "-> {NEG, POS}; end end");
    let sandbox = Sandbox::with("a.basl", &sound);
    sandbox.basl("check a.basl").expect(0);
    sandbox.basl("check a.basl --as u8").expect(1);
    for changed in [SCHOOL_SIGNS.to_owned(), sound.replace("n == 0", "n <= 1")] {
        sandbox.write("a.basl", changed);
        sandbox.basl("check a.basl").expect(1);
    }
}

#[test]
fn a_damaged_entry_changes_no_answer() {
    let sandbox = Sandbox::with("a.basl", SCHOOL_SIGNS);
    let entry = |words: &str| {
        let _ = fs::remove_dir_all(sandbox.path("cache"));
        let report = sandbox.json(words);
        let path = sandbox.path("cache").join(&sandbox.list("cache")[0]);
        (report, fs::read(&path).unwrap(), path)
    };
    let (_, of_a_proof, _) = entry("check a.basl --as integral");
    let (refuted, whole, path) = entry("check a.basl");
    let mut rng = fastrand::Rng::with_seed(1);
    let mut damaged = vec![vec![], whole[..whole.len() / 2].to_vec(), of_a_proof];
    for _ in 0..20 {
        damaged.push(whole.clone());
        damaged.last_mut().unwrap()[rng.usize(..whole.len())] ^= 1 << rng.u8(..8);
    }
    for bytes in damaged {
        fs::write(&path, bytes).unwrap();
        assert_eq!(sandbox.json("check a.basl"), refuted);
        assert_eq!(fs::read(&path).unwrap(), whole);
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_no_error() {
    let sandbox = Sandbox::with("a.basl", SIGNS);
    sandbox.write("cache", "a file, where a folder belongs");
    assert_eq!(sandbox.basl("check a.basl").expect(0).stderr, "");
}

#[test]
fn runs_at_the_same_time_agree() {
    let sandbox = Sandbox::with("a.basl", crate::range("int", 6));
    let alone = sandbox.json("table a.basl --no-cache");
    assert_eq!(sandbox.list(""), ["a.basl"]);
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| (0..3).for_each(|_| assert_eq!(sandbox.json("table a.basl"), alone)));
        }
    });
    assert_eq!(sandbox.list("cache").len(), 1);
}
