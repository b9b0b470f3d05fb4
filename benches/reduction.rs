//! What slicing and abstraction save, and what they cost.

use crate::examples::{Checked, compile, source, verify};
use crate::measure::{BASL, Bench, Section};

/// Figure 4 of the paper on Bandera: the program, the property, the extraction, and the states.
const FIGURE: [(char, &str, char, u32); 9] = [
    ('b', "r1", 'n', 7_338_120),
    ('b', "r1", 's', 3478),
    ('b', "r1", 'a', 895),
    ('b', "r2", 's', 528_059),
    ('b', "r2", 'a', 27_519),
    ('b', "p1", 's', 2507),
    ('b', "p1", 'a', 331),
    ('d', "r1", 's', 88),
    ('d', "r1", 'a', 17),
];

pub const SECTIONS: &[Section] = &[
    ("bandera", bandera),
    ("items", items),
    ("connectors", connectors),
    ("extraction", extraction),
];

fn install(bench: &Bench, text: &str) {
    bench.write("Stages.java", text);
    bench.median(1, "javac", "-g -d classes Stages.java");
}

fn bandera(bench: &Bench) {
    compile(bench);
    let basic = source("Stages.java");
    let defective = basic.replace("while (isOpen)", "while (!isOpen)");
    for (program, property, way, papers) in FIGURE {
        install(bench, if program == 'b' { &basic } else { &defective });
        let flags = match way {
            'n' => "--no-slice --no-abstract",
            's' => "--no-abstract",
            _ => "--no-cache",
        };
        let job = format!("Stages --prop stages.prop --check {property} {flags}");
        let extraction = bench.median(3, BASL, &format!("extract classes -o a.bir --main {job}"));
        println!(
            "  {program},{property},{way}: {papers} states in the paper; extraction {extraction}"
        );
        for (runs, engine) in [(3, "builtin"), (1, "spin")] {
            let flags = format!("--engine {engine} --memory 10000 --timeout 100");
            let checked = verify(bench, runs, &flags, &job);
            let Checked { result, measure } = &checked;
            // Spin's states are too large for the whole model, and then it must say so.
            if (way, engine, result["verdict"].as_str()) == ('n', "spin", Some("unknown")) {
                println!("    {engine}: {}, {measure}", result["reason"]);
                continue;
            }
            assert_eq!(result["verdict"], if program == 'b' { "holds" } else { "violated" });
            println!("    {engine}: {} states, {measure}", checked.number("states"));
        }
    }
}

/// With the counter of the loop bound too.
fn items(bench: &Bench) {
    compile(bench);
    bench.write("counter.prop", "import \"stages.prop\";\nbind Stages.main.sent : Signs;\n");
    for count in [9, 1000, 1_000_000_000] {
        install(bench, &source("Stages.java").replace("ITEMS = 9", &format!("ITEMS = {count}")));
        let checked = verify(bench, 3, "", "Stages --prop counter.prop --check r1");
        println!("  {count}: {}", checked.brief());
    }
}

fn connectors(bench: &Bench) {
    compile(bench);
    for (name, arguments) in [("ring", ""), ("vector", "-- vector")] {
        for flags in ["", "--no-slice"] {
            let job = format!("Buffers --prop buffers.prop --check shuts_down {arguments}");
            let checked = verify(bench, 1, &format!("--timeout 60 {flags}"), &job);
            println!("  {name} {flags}: {}", checked.brief());
        }
    }
}

/// A program of many pipelines, each in classes of its own and with its slot bound. All are in the slice.
fn extraction(bench: &Bench) {
    let (original, mut first) = (source("Stages.java"), None);
    for copies in [1, 10, 100] {
        let each = |text: &str| {
            (0..copies).map(|at| text.replace("Stages", &format!("Stages{at}"))).collect::<String>()
        };
        let (classes, calls) =
            (each(&original.replace("public class", "class")), each("Stages.main(args);"));
        let main = format!("public static void main(String[] args) {{ {calls} }}");
        install(bench, &format!("{classes} class Stages {{ {main} }}"));
        bench.write("all.prop", &each("bind Stages.Connector.slot : Signs;\n"));
        let words = "extract classes --main Stages --prop all.prop --check deadlock -o a.bir";
        let measure = bench.median(3, BASL, words);
        let ratio = measure.seconds / *first.get_or_insert(measure.seconds);
        println!("  {copies} pipelines: {measure}, {ratio:.1} times one");
    }
}
