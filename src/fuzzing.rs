//! What the fuzzer in `fuzz/` calls. Any bytes may come, and nothing may panic or hang.

use std::path::Path;
use std::time::Duration;

use crate::diagnostic::Renderer;
use crate::driver::{Compiler, Options};
use crate::source::{Source, Sources};
use crate::{bir, java, syntax};

/// Checks a `.basl`, `.spad` or `.prop` file, shows what is wrong with it, and formats it.
pub fn specification(path: &Path) {
    let mut compiler =
        Compiler::new(Options { timeout: Duration::from_secs(1), ..Options::default() });
    compiler.load(path);
    if let Some(file) = compiler.sources.find(path) {
        syntax::format(&compiler.sources, file, &mut compiler.diagnostics);
    }
    let mut renderer = Renderer::new(&compiler.sources, false);
    for diagnostic in compiler.diagnostics.in_order(&compiler.sources) {
        renderer.full(&diagnostic);
    }
}

/// A model that is read must be written in a form that reads the same.
pub fn model(bytes: &[u8]) {
    let Ok(source) = Source::decode(Path::new("fuzzed.bir"), bytes.to_vec()) else { return };
    let mut sources = Sources::default();
    let file = sources.add(source);
    match bir::parse(sources.get(file).text(), file) {
        Ok(model) => {
            let text = model.to_string();
            assert_eq!(bir::parse(&text, file).map(|own| own.to_string()).ok(), Some(text));
        }
        Err(error) => drop(Renderer::new(&sources, false).full(&error)),
    }
}

/// Lowers each method of a class file.
pub fn class(bytes: &[u8]) {
    java::lift_every_method(bytes.to_vec());
}
