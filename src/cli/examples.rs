//! The examples at the end of each `--help`.

const EXIT_CODES: &str = "Exit codes: 0 holds, 1 violated, 2 error, 3 unknown.";

/// The words after `basl`, and what they do.
const EXAMPLES: [(&str, &str); 28] = [
    ("check signs.basl", "Prove an abstraction"),
    ("check signs.basl --as long", "Prove it for another type"),
    ("table signs.basl", "Show its tables"),
    ("table span.basl --against old.basl", "Show where a domain has become tighter"),
    ("build signs.basl -o signs.rs", "Compile it to Rust"),
    ("build signs.basl --emit java -o gen/", "Compile it to Java"),
    ("build signs.basl -o signs.rs --check", "Fail if signs.rs is out of date"),
    ("verify Bank.java", "Seek deadlocks, failed assertions and exceptions"),
    ("verify Bank.java --report bank.html", "Step through the violation in a browser"),
    ("verify Bank.java --check race", "Seek data races"),
    ("verify Bank.java --prop bank.prop", "Check your own properties too"),
    ("verify Bank.java --check Streams", "Seek streams that are used once closed"),
    ("verify .", "Check every schedule of a Maven or Gradle project's tests"),
    ("verify . --check shop.CartTest --format junit", "Check one class's, and write JUnit XML"),
    ("verify workers.spad", "Decide a rewrite system's bad sets"),
    ("extract Bank.java -o bank.bir", "Write a program's model"),
    ("extract Bank.java --check deadlock --emit slice", "Show the lines that the slice drops"),
    ("derive span.basl", "Write the transfer functions of a domain"),
    ("derive span.basl --op add", "Write only that of `+`"),
    ("doc signs.basl -o signs.html", "Write a page for a file"),
    ("doc basl/*.basl -o site/ --title Buckets", "Write one for a library, as site/index.html"),
    ("fix signs.basl", "Mend the rules that are wrong"),
    ("fmt signs.basl bank.prop", "Lay files out"),
    ("library", "List the standard abstractions and typestates"),
    ("library Range", "Show one of them"),
    ("lsp -I shared", "What an editor starts, here with a folder of imports"),
    ("completions bash", "For bash: add `source <(basl completions bash)` to ~/.bashrc"),
    ("completions zsh", "For zsh: save it as `_basl` in a folder of $fpath"),
];

fn command(words: &str) -> &str {
    words.split(' ').next().unwrap_or(words)
}

fn text(all: &[(&str, &str)]) -> String {
    let width = all.iter().map(|(words, _)| words.len()).max().unwrap_or(0);
    let lines = all.iter().map(|(words, what)| format!("  basl {words:width$}  # {what}\n"));
    format!("Examples:\n{}\n{EXIT_CODES}", lines.collect::<String>())
}

pub(super) fn of_basl() -> String {
    let firsts =
        EXAMPLES.chunk_by(|(a, _), (b, _)| command(a) == command(b)).map(|examples| examples[0]);
    text(&firsts.take(4).collect::<Vec<_>>())
}

pub(super) fn add(subcommand: clap::Command) -> clap::Command {
    let examples =
        EXAMPLES.into_iter().filter(|(words, _)| command(words) == subcommand.get_name());
    let text = text(&examples.collect::<Vec<_>>());
    subcommand.after_help(text)
}
