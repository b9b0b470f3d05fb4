//! `verify --report`: one HTML file that needs no server and no network. Its code is in `page/`.

mod data;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Product;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::files;
use crate::driver::Compiler;
use crate::program::driver::tables_of_systems;

macro_rules! assets {
    ($($name:literal),*) => { [$(include_str!(concat!("../../../page/", $name))),*] };
}

/// Each after those that it imports.
const MODULES: [&str; 20] = assets![
    "dom.js",
    "paths.js",
    "source.js",
    "history.js",
    "timeline.js",
    "explanation.js",
    "lanes.js",
    "state.js",
    "waits.js",
    "term.js",
    "debugger.js",
    "overview.js",
    "slice.js",
    "grids.js",
    "formula.js",
    "specification.js",
    "drafts.js",
    "claims.js",
    "builder.js",
    "main.js"
];

/// A forgotten path would make an input the report.
pub(super) fn check_path(path: &Path) -> Result<(), Diagnostic> {
    let extension = path.extension().map(|extension| extension.to_ascii_lowercase());
    if extension.is_some_and(|extension| extension == "html" || extension == "htm") {
        return Ok(());
    }
    let message = format!("the report {} does not end in `.html`", files::named(path));
    Err(Diagnostic::new(Code::Usage, message).help("name the page, as in `--report report.html`"))
}

/// `words` are the command line, which has given `product`.
pub(super) fn write(
    path: &Path,
    inputs: &[PathBuf],
    words: &[OsString],
    product: &mut Product,
    compiler: &mut Compiler,
) {
    let tables = match product {
        Product::Decided { verification, .. } => verification.tables(compiler),
        Product::Verified(_) => tables_of_systems(inputs, compiler),
        _ => Vec::new(),
    };
    let data = data::gather(inputs, words, product, tables, compiler);
    let data = serde_json::to_string(&data).expect("its keys are texts");
    // Without any `<`, nothing can end the element or begin a comment. It occurs only in strings.
    let data = data.replace('<', "\\u003c");
    let [frame, style] = assets!["frame.html", "style.css"];
    let frame = frame.replace("/* style */", style).replace("/* script */", &script());
    let (head, tail) = frame.split_once("/* data */").expect("the frame has a place for it");
    compiler.report(files::write(path, [head, &data, tail].concat().as_bytes()));
}

/// The modules as one, since a page that is opened from disk cannot import any.
fn script() -> String {
    let lines =
        MODULES.into_iter().flat_map(str::lines).filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.trim_start_matches("export "), "\n"]).collect()
}
