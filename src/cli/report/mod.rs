//! `verify --report`: one HTML file that needs no server and no network. Its code is in `page/`.

mod data;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Product;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::files;
use crate::driver::Compiler;
use crate::program::driver::Catalogue;

macro_rules! assets {
    ($($name:literal),*) => { [$(include_str!(concat!("../../../page/", $name))),*] };
}

/// Each after those that it imports.
const MODULES: [&str; 14] = assets![
    "dom.js",
    "source.js",
    "history.js",
    "lanes.js",
    "state.js",
    "waits.js",
    "term.js",
    "debugger.js",
    "overview.js",
    "slice.js",
    "grids.js",
    "specification.js",
    "builder.js",
    "main.js"
];

/// What a `verify` was asked, and what it has found.
pub(super) struct Run<'a> {
    pub inputs: &'a [PathBuf],
    pub words: &'a [OsString],
    pub product: &'a Product,
    pub catalogue: Option<Catalogue>,
}

/// A forgotten path would make an input the report.
pub(super) fn check_path(path: &Path) -> Result<(), Diagnostic> {
    let extension = path.extension().map(|own| own.to_ascii_lowercase());
    if extension.is_some_and(|own| own == "html" || own == "htm") {
        return Ok(());
    }
    let message = format!("the report {} does not end in `.html`", files::named(path));
    Err(Diagnostic::new(Code::Usage, message).help("name the page, as in `--report report.html`"))
}

pub(super) fn write(path: &Path, run: Run, compiler: &mut Compiler) {
    let data = serde_json::to_string(&data::gather(&run, compiler)).expect("its keys are texts");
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
        MODULES.iter().flat_map(|own| own.lines()).filter(|own| !own.starts_with("import "));
    lines.flat_map(|own| [own.trim_start_matches("export "), "\n"]).collect()
}
