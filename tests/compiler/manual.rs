//! Runs the examples in the README and `docs/`, and follows the links between the pages.
//!
//! Each page has a folder of its own, with a copy of `examples/`. Its blocks are taken in order:
//!
//! - A source block whose first line is a comment with a file's name is written to that file.
//!   Without such a line, it must pass `basl check` with no warning.
//! - In a `console` block, each command must print the lines below it. A line `...` stands for any
//!   lines, and ` ...` at the end of a line for the rest of that line.
//! - A `rust` block must occur in an example crate, or run against the code of `examples/signs.basl`.
//! - A `yaml` block is a CI recipe, whose command must report the bug of `examples/maven`.

use std::path::Path;

use crate::sandbox::{OFFLINE_MAVEN, ROOT, Sandbox, project_file, project_files};

fn matches(expected: &[&str], shown: &[&str]) -> bool {
    match expected {
        [] => shown.is_empty(),
        ["...", rest @ ..] => (0..=shown.len()).any(|skipped| matches(rest, &shown[skipped..])),
        [first, rest @ ..] => {
            let fits = |line: &&str| {
                line == first
                    || first.strip_suffix(" ...").is_some_and(|prefix| line.starts_with(prefix))
            };
            shown.first().is_some_and(fits) && matches(rest, &shown[1..])
        }
    }
}

fn run_console(sandbox: &Sandbox, block: &str) {
    for exchange in format!("\n{block}").split("\n$ ").skip(1) {
        let (command, expected) = exchange.split_once('\n').unwrap_or((exchange, ""));
        let shown = sandbox.basl(command.strip_prefix("basl ").expect(command)).shown();
        let [expected, lines] =
            [expected, &shown].map(|text| text.trim_end().lines().map(str::trim_end).collect());
        let (expected, lines): (Vec<_>, Vec<_>) = (expected, lines);
        assert!(matches(&expected, &lines), "$ {command}\n{shown}");
    }
}

fn run_source(sandbox: &Sandbox, block: &str, extension: &str) {
    let name = block.split_whitespace().nth(1).filter(|_| block.starts_with(['/', '(']));
    if let Some(name) = name.filter(|name| name.ends_with(&format!(".{extension}"))) {
        return sandbox.write(name, block);
    }
    sandbox.write(&format!("block.{extension}"), block);
    assert_eq!(sandbox.basl(&format!("check block.{extension}")).expect(0).stderr, "");
}

fn run_rust(sandbox: &Sandbox, block: &str) {
    let example = project_files("examples", "rs");
    if example.iter().any(|path| project_file(path).contains(block)) {
        return;
    }
    let generated = sandbox.basl("build examples/signs.basl").expect(0).stdout;
    sandbox.write("block.rs", format!("{generated}\nfn main() {{\n{block}}}"));
    sandbox.run("rustc", "block.rs --edition 2024 -D warnings");
    sandbox.run(sandbox.path("block"), "");
}

fn run_recipe(sandbox: &Sandbox, block: &str) {
    let flags = block.split_once("basl verify . ").unwrap().1.split_once(" > ").unwrap().0;
    let report = sandbox.basl(&format!("verify examples/maven {flags}")).expect(1).stdout;
    assert!(report.contains("both have the seat"), "{report}");
}

#[test]
fn examples_do_what_they_say() {
    let mut examples = 0;
    for page in project_files("docs", "md").into_iter().chain(["README.md".to_owned()]) {
        let sandbox = Sandbox::with("examples/maven/.mvn/maven.config", OFFLINE_MAVEN);
        for path in ["basl", "spad", "prop", "java", "xml"]
            .map(|kind| project_files("examples", kind))
            .concat()
        {
            sandbox.write(&path, project_file(&path));
        }
        for fenced in project_file(&page).split("```").skip(1).step_by(2) {
            match fenced.split_once('\n').unwrap() {
                (extension @ ("basl" | "spad" | "prop" | "java" | "bir"), block) => {
                    run_source(&sandbox, block, extension)
                }
                ("console", block) => run_console(&sandbox, block),
                ("rust", block) => run_rust(&sandbox, block),
                ("yaml", block) => run_recipe(&sandbox, block),
                ("toml", block) if block.starts_with("# basl.toml") => {
                    sandbox.write("basl.toml", block)
                }
                ("sh" | "toml" | "text", _) => continue,
                (other, _) => panic!("{page} has a block in `{other}`, which nothing runs"),
            }
            examples += 1;
        }
    }
    assert!(examples > 10);
}

/// The text that is not between a pair of delimiters.
fn outside(text: &str, delimiter: &str) -> String {
    text.split(delimiter).step_by(2).collect()
}

/// The anchor that GitHub gives a heading.
fn anchor_of(heading: &str) -> String {
    let title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    title.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
}

fn resolves(page: &str, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let page = Path::new(ROOT).join(page);
    let target = if file.is_empty() { page } else { page.with_file_name(file) };
    if anchor.is_empty() {
        return target.exists();
    }
    let prose = outside(&std::fs::read_to_string(target).unwrap_or_default(), "```");
    prose.lines().any(|line| line.starts_with('#') && anchor_of(line) == anchor)
}

#[test]
fn links_lead_to_files_and_headings() {
    let mut pages = project_files("docs", "md");
    pages.extend(["README.md", "CHANGELOG.md", "CONTRIBUTING.md"].map(str::to_owned));
    let mut links = 0;
    for page in pages {
        let prose = outside(&outside(&project_file(&page), "```"), "`");
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in targets.filter(|link| !link.contains("://")) {
            assert!(resolves(&page, link), "{page} has a broken link to {link}");
            links += 1;
        }
    }
    assert!(links > 100);
}
