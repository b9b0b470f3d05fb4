//! Generated code, the library's engines, and build scripts.

use basl::spad::{Method, Options, System, Table, Verdict};

use crate::sandbox::{Sandbox, project_file, project_files};

#[allow(clippy::pedantic)]
mod kitchen {
    include!("kitchen.rs");
}

#[allow(clippy::pedantic, dead_code)]
mod bakery {
    include!("bakery.rs");
}

#[test]
fn the_committed_output_is_fresh() {
    for name in ["kitchen", "bakery"] {
        let sandbox = Sandbox::with(
            &format!("{name}.spad"),
            project_file(&format!("tests/spad/{name}.spad")),
        );
        let generated = sandbox.basl(&format!("build {name}.spad")).expect(0).stdout;
        assert!(
            generated == project_file(&format!("tests/spad/{name}.rs")),
            "run `basl build tests/spad/{name}.spad -o tests/spad/{name}.rs`, and if the layout changed, test the old one"
        );
    }
}

#[test]
fn a_table_holds_variables_broadcasts_and_parties() {
    let system = System::new(&bakery::TABLE).unwrap();
    let shown: String =
        system.verify(&Options::new()).iter().map(|outcome| format!("{outcome}\n")).collect();
    let sandbox = Sandbox::with("bakery.spad", project_file("tests/spad/bakery.spad"));
    assert_eq!(sandbox.basl("verify bakery.spad").expect(1).stdout, shown);
    let one = |name| system.verify_one(name, &Options::new()).unwrap();
    assert_eq!(one("miscounted").invariant().unwrap(), ["Queue <= waiting"]);
    assert_eq!(one("deadlock").trace()[1].variables, [("is_open".to_owned(), "true".to_owned())]);
}

#[test]
fn a_table_with_damaged_variables_is_refused_or_decided() {
    let [ref nodes @ .., (kind, bytes)] = *bakery::TABLE.4 else { panic!() };
    let mut refused = 0;
    for (position, byte) in
        (0..bytes.len()).flat_map(|position| [0, 1, 2, 5].map(|byte| (position, byte)))
    {
        let mut damaged = bytes.to_vec();
        damaged[position] = byte;
        let (nodes, mut table) =
            ([nodes, &[(kind, &damaged[..])]].concat(), bakery::TABLE as Table);
        table.4 = &nodes;
        match System::new(&table).map(|system| system.verify(&Options::new().megabytes(1))) {
            Ok(outcomes) => assert!(
                outcomes.iter().all(|one| !one.reason().contains("failed")),
                "{position}, {byte}"
            ),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 100);
}

#[test]
fn the_rules_are_typed_data() {
    use kitchen::{Action, Dish, Label, Process, RULES, Term};
    let rule =
        RULES.iter().find(|rule| rule.label == Label::Partner(Action::Order(Dish::Soup))).unwrap();
    assert_eq!((rule.left, rule.line), (&[Process::Cook(false)][..], 7));
    assert_eq!(
        rule.right,
        Term::Chain(&[
            Term::Process(Process::Pot(Dish::Soup, 2)),
            Term::Process(Process::Cook(true))
        ])
    );
    assert_eq!(RULES.len(), 11);
}

#[test]
fn the_engines_take_the_table_and_answer_as_the_command_does() {
    let system = System::new(&kitchen::TABLE).unwrap();
    let outcomes = system.verify(&Options::new());
    assert_eq!(
        outcomes.iter().map(|outcome| outcome.verdict()).collect::<Vec<_>>(),
        [Verdict::Holds, Verdict::Violated]
    );
    let sandbox = Sandbox::with("kitchen.spad", project_file("tests/spad/kitchen.spad"));
    let shown: String = outcomes.iter().map(|outcome| format!("{outcome}\n")).collect();
    assert_eq!(sandbox.basl("verify kitchen.spad").stdout, shown);
    let one = |options| system.verify_one("served", &options).unwrap();
    assert_eq!(one(Options::new().method(Method::Counting)).method(), Some(Method::Counting));
    assert_eq!(one(Options::new().depth(0)).verdict(), Verdict::Unknown);
    assert_eq!(one(Options::new()).trace()[1].moves[0].thread, "Door");
}

/// The first layout, which every release must read, with each of its numbers damaged in turn.
#[test]
fn a_damaged_table_is_refused_or_decided() {
    let numbers = [1, 1, 0, 1, 1, 2, 0, 1, 5, 1, 0, 2, 0, 3];
    let decide = |n: [u32; 14]| {
        let nodes: &[(u8, &[u32])] = &[
            (n[1] as u8, &n[2..3]),
            (n[3] as u8, &n[4..5]),
            (n[5] as u8, &n[6..8]),
            (n[8] as u8, &n[9..10]),
        ];
        let table: Table = (
            n[0],
            "a.spad",
            &["A", "B"],
            &[],
            nodes,
            &[(&n[10..11], 0, n[11], 1)],
            n[12],
            &[("b", n[13])],
        );
        System::new(&table).map(|system| system.verify(&Options::new().depth(1)).remove(0))
    };
    assert_eq!(decide(numbers).unwrap().verdict(), Verdict::Holds);
    let mut refused = 0;
    for (position, number) in
        (0..numbers.len()).flat_map(|position| (0..7).map(move |number| (position, number)))
    {
        let mut damaged = numbers;
        damaged[position] = number;
        match decide(damaged) {
            Ok(outcome) => assert_ne!(outcome.verdict(), Verdict::Unknown, "{damaged:?}"),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 40);
}

#[test]
fn generated_code_is_clean_whatever_the_names() {
    let sandbox = Sandbox::with(
        "awkward.spad",
        "abstraction Term extends int = Signs; enum Option {Some, None, self} enum Process {été}
         process Self, self, a_b, AB(Term, Option, Process, {X}, {X}, Range(0, 1)), π(-1..0);
         Self -> self . a_b || AB(1, None, _, _, _, 0) || π(_); init Self;",
    );
    let mut text = "#![no_std]\n".to_owned();
    let examples = project_files("examples/systems", "spad");
    examples.iter().for_each(|path| sandbox.write(path, project_file(path)));
    for (number, path) in examples.iter().map(String::as_str).chain(["awkward.spad"]).enumerate() {
        text += &format!(
            "pub mod m{number} {{\n{}}}\n",
            sandbox.basl(&format!("build {path}")).expect(0).stdout
        );
    }
    sandbox.write("all.rs", text);
    sandbox.run(
        "clippy-driver",
        "all.rs --edition 2024 --crate-type lib --emit metadata -D warnings -D clippy::pedantic",
    );
}

#[test]
fn a_build_script_can_insist_that_no_bad_set_is_reached() {
    let sandbox =
        Sandbox::with("specs/driver.spad", project_file("examples/systems/bluetooth-1.spad"));
    let builder = || basl::Builder::new().dir(sandbox.path("specs")).out_dir(sandbox.path("out"));
    let report = builder().verify(true).compile().unwrap_err().to_string();
    assert!(
        report.contains("E0309") && report.contains("Working -[read(STOPPED, true)]-> Crash"),
        "{report}"
    );
    assert!(sandbox.list("out").is_empty());
    builder().compile().unwrap();
    assert_eq!(sandbox.list("out"), ["driver.rs"]);
    sandbox.write("specs/driver.spad", project_file("examples/systems/bluetooth-3.spad"));
    builder().verify(true).compile().unwrap();
}
