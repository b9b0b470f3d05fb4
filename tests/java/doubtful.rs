//! Programs of which the models cannot tell. The first line of each has words of the reason.

use crate::programs::{compiled, programs, verify};

#[test]
fn each_is_unknown_and_says_why() {
    let all = programs("doubtful");
    assert!(all.len() >= 10);
    let sandbox = compiled(&all);
    for (name, source) in &all {
        let words = source.lines().next().unwrap().strip_prefix("// unknown: ").unwrap();
        let report = sandbox.json(&verify(name, ""));
        assert_eq!(report["verdict"], "unknown", "{name}");
        let reason = report["results"][0]["reason"].as_str().unwrap();
        assert!(reason.contains(words), "{name}: {reason}");
    }
}
