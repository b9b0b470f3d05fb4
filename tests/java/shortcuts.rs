//! The shortcuts of `java.util.concurrent`, compared with the JDK's bytecode on random clients.
//!
//! A file in `shortcuts` has the fields of a client on its first line, and a method's body on each
//! other. A client's threads call some of these. Its outcome is made of what they give or throw.

use fastrand::Rng;
use serde_json::Value;

use crate::programs::{EVERYTHING, compiled, verify, violated};
use crate::sandbox::{Sandbox, project_file};
use crate::seeds::seeds;

/// It asserts that its outcome is among its arguments.
const CLIENT: &str = "import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import static java.util.concurrent.TimeUnit.SECONDS;
class $NAME {
    static final boolean FLAG = $FLAG;
    static final Object M = new Object();
    static int n, ofOther, ofThird;
    static Thread other;
    $FIELDS
    static int call(Callable<Integer> body) {
        try { return body.call() % 7; }
        catch (InterruptedException e) { return 7; }
        catch (TimeoutException | CancellationException e) { return 8; }
        catch (Exception e) { return 9; }
    }
    public static void main(String[] known) throws Exception {
        other = new Thread(() -> ofOther = $OTHER);
        Thread third = new Thread(() -> ofThird = $THIRD);
        other.start();
        if ($HAS_THIRD) third.start();
        int ofMain = $MAIN;
        other.join();
        third.join();
        int outcome = ofMain + 100 * ofOther + 10000 * ofThird;
        for (String one : known) if (Integer.parseInt(one) == outcome) return;
        assert false : outcome;
    }
}";

/// Two threads make two calls each, or three make one. Of a costly subject, two threads make one.
fn client(subject: &str, seed: u64, is_costly: bool) -> (String, String) {
    let text = project_file(&format!("tests/java/shortcuts/{subject}.txt"));
    let lines: Vec<&str> = text.lines().collect();
    let (mut rng, has_third) = (Rng::with_seed(seed), seed % 2 == 1 && !is_costly);
    let name = format!("{subject}{seed}");
    let mut source = CLIENT.replace("$NAME", &name).replace("$FIELDS", lines[0]);
    source = source.replace("$FLAG", &rng.bool().to_string());
    source = source.replace("$HAS_THIRD", &has_third.to_string());
    source = source.replace("$THIRD", if has_third { "$THIRD" } else { "0" });
    for thread in ["$MAIN", "$OTHER", "$THIRD"] {
        let mut sum = String::from("0");
        for _ in 0..if has_third || is_costly { 1 } else { 2 } {
            let body = lines[rng.usize(1..lines.len())];
            sum = format!("10 * ({sum}) + call(() -> {{ {body} }})");
        }
        source = source.replace(thread, &sum);
    }
    (name, source)
}

fn search(sandbox: &Sandbox, name: &str, flags: &str, known: &[String]) -> Value {
    sandbox.json(&verify(name, &format!("{flags} -- {}", known.join(" "))))
}

/// The outcome that a search found, if it is none of those that it was given.
fn new_outcome(report: &Value) -> Option<String> {
    let results = report["results"].as_array().unwrap_or_else(|| panic!("{report}"));
    let result = results.iter().find(|result| result["property"] == "assertion").unwrap();
    let message = result["message"].as_str().filter(|_| result["verdict"] == "violated")?;
    Some(message.rsplit(' ').next().unwrap().to_owned())
}

/// The bytecode's search is cut off after a while. If it was, whatever it has found must be the
/// shortcut's too. Otherwise the two must have the same outcomes and the same verdicts.
fn compare(sandbox: &Sandbox, (name, source): &(String, String), flags: &str, seconds: u32) {
    let mut known = Vec::new();
    let one = format!("--check assertion --timeout 60 {flags}");
    while let Some(outcome) = new_outcome(&search(sandbox, name, &one, &known)) {
        assert!(!known.contains(&outcome), "{outcome} again in {source}");
        known.push(outcome);
    }
    let all = format!("{EVERYTHING} {flags}");
    let expected = violated(&search(sandbox, name, &format!("{all} --timeout 60"), &known));
    // On a busy machine the time may be up before the search begins.
    let bounded = |doublings| format!("{all} --without models --timeout {}", seconds << doublings);
    let mut reports = (0..8).map(|doublings| search(sandbox, name, &bounded(doublings), &known));
    let real = reports.find(|report| !report["results"].is_null()).expect(source);
    assert_eq!(new_outcome(&real), None, "the shortcut only has {known:?} in {source}");

    let results = real["results"].as_array().unwrap();
    if results.iter().any(|result| result["verdict"] == "unknown") {
        for result in results {
            let property = result["property"].as_str().unwrap();
            let why = result["reason"].as_str().unwrap_or_default();
            let is_cut_off = why.contains("time ran out") || why.contains("not extracted");
            assert!(result["verdict"] != "unknown" || is_cut_off, "{result} in {source}");
            assert!(result["verdict"] != "violated" || expected.contains(property), "{source}");
        }
        return;
    }
    assert_eq!(violated(&real), expected, "{source}");
    for outcome in &known {
        let others: Vec<String> = known.iter().filter(|other| *other != outcome).cloned().collect();
        let report = search(sandbox, name, &format!("{one} --without models"), &others);
        assert_eq!(new_outcome(&report).as_ref(), Some(outcome), "{source}");
    }
}

fn compare_all(subjects: &[&str], count: u64, is_costly: bool, flags: &str) {
    let mut clients = Vec::new();
    for subject in subjects {
        clients.extend(seeds(count).map(|seed| client(subject, seed, is_costly)));
    }
    let (sandbox, seconds) = (compiled(&clients), if is_costly { 1 } else { 2 });
    clients.iter().for_each(|client| compare(&sandbox, client, flags, seconds));
}

#[test]
fn locks_do_what_their_bytecode_does() {
    compare_all(&["Lock", "FairLock", "ReadWriteLock", "Semaphore", "Latch"], 2, false, "");
}

#[test]
fn queues_and_futures_do_what_their_bytecode_does() {
    compare_all(&["LinkedQueue", "HandOff", "FutureTask", "Stages", "Phaser"], 2, false, "");
}

/// The search of their bytecode rarely ends, so mostly one direction is tested.
#[test]
fn pools_and_exchangers_do_all_that_their_bytecode_does() {
    compare_all(&["Executor", "FixedPool", "ForkJoin", "Exchanger"], 2, true, "");
    let size = "-Djava.util.concurrent.ForkJoinPool.common.parallelism=1";
    compare_all(&["CommonPool"], 2, true, size);
}
