//! The examples get their verdicts from each engine that can give one.

use crate::sandbox::{Sandbox, codes, project_file};

/// Each with the steps of its shortest witness.
const EXAMPLES: [(&str, Option<usize>); 13] = [
    ("bluetooth-1", Some(11)),
    ("bluetooth-2", Some(18)),
    ("bluetooth-3", None),
    ("vector-1", Some(18)),
    ("vector-2", None),
    ("tree-1", Some(23)),
    ("tree-2", None),
    ("mesi-1", Some(2)),
    ("mesi-2", None),
    ("moesi-1", Some(4)),
    ("moesi-2", None),
    ("barrier-1", Some(5)),
    ("barrier-2", None),
];

fn example(name: &str) -> Sandbox {
    Sandbox::with("a.spad", project_file(&format!("examples/systems/{name}.spad")))
}

#[test]
fn each_is_decided_the_same_way_each_time() {
    for (name, witness) in EXAMPLES {
        let sandbox = example(name);
        assert_eq!(sandbox.basl("check a.spad").expect(0).stderr, "", "{name}");
        sandbox.basl("fmt --check a.spad").expect(0);
        let report = sandbox.json("verify a.spad --timeout 300");
        assert_eq!(
            report["verdict"],
            if witness.is_some() { "violated" } else { "holds" },
            "{name}"
        );
        assert!(codes(&report).iter().all(|&code| code == "E0309"), "{name}");
        let steps = report["results"][0]["trace"].as_array().unwrap().len().checked_sub(1);
        assert!(
            steps.zip(witness).is_none_or(|(steps, least)| (least..2 * least).contains(&steps)),
            "{name}"
        );
        assert_eq!(sandbox.json("verify a.spad --timeout 300"), report);
        assert_eq!(
            sandbox.json("verify a.spad --timeout 300 --method counting")["verdict"],
            report["verdict"]
        );
    }
}

#[test]
fn the_prefix_abstraction_needs_as_many_letters_as_the_bug_has_handshakes() {
    let sandbox = example("bluetooth-1");
    let reason = |depth| {
        sandbox.json(&format!("verify a.spad --timeout 300 --depth {depth}"))["results"][0]["reason"].to_string()
    };
    assert!(reason(7).contains("MAYBE at depth 7") && reason(7).contains("at most 7 handshakes"));
    assert!(reason(8).contains("CAN at depth 8"));
}

#[test]
fn a_second_stopper_breaks_the_right_driver() {
    let sandbox = example("bluetooth-3");
    sandbox.write("a.spad", sandbox.read("a.spad").replace("|| Stop ||", "|| Stop || Stop ||"));
    assert_eq!(sandbox.json("verify a.spad --method counting")["verdict"], "violated");
}

#[test]
fn a_trace_tells_threads_apart() {
    let report = example("bluetooth-2").json("verify a.spad");
    let (source, mut requests) = (project_file("examples/systems/bluetooth-2.spad"), Vec::new());
    for step in report["results"][0]["trace"].as_array().unwrap() {
        for played in step["moves"].as_array().unwrap() {
            let line = source.lines().nth(played["line"].as_u64().unwrap() as usize - 1).unwrap();
            let head = |text: &str| text.split([' ', '(']).next().unwrap().to_owned();
            assert_eq!(head(line), head(played["rule"].as_str().unwrap()));
            requests.extend(
                played["thread"]
                    .as_str()
                    .unwrap()
                    .strip_prefix("Request#")
                    .map(|number| (number, head(line))),
            );
        }
    }
    requests.sort_by_key(|&(number, _)| number);
    let mut courses: Vec<_> = requests
        .chunk_by(|(a, _), (b, _)| a == b)
        .map(|course| course.iter().map(|(_, step)| &**step).collect::<Vec<_>>().join(" "))
        .collect();
    courses.sort();
    assert_eq!(
        courses,
        [
            "Request Enter Entering Entered Working",
            "Request Enter Entering Leave Entered Leave Signal"
        ]
    );
}
