//! What only the command line asks of the compiler.

pub(crate) mod check;
pub(crate) mod derive;
pub(crate) mod emit;
pub(crate) mod fix;
pub(crate) mod table;

use std::path::{Path, PathBuf};

use super::{Compiler, Unit};
use crate::abstraction::Table;
use crate::base::diagnostic::{Code, Diagnostic, list, quoted};
use crate::base::files;
use crate::spad::{DEADLOCK, Model};
use crate::syntax::Dialect;

impl Compiler {
    /// The tables of a unit's own abstractions.
    pub fn tables(&mut self, unit: &Unit) -> Option<Vec<Table>> {
        Some(self.prove_all(unit, &unit.defined())?.into_iter().map(|(_, table)| table).collect())
    }

    /// The systems in some files, if each has a bad set and each name in `wanted` is one.
    pub fn models(&mut self, paths: &[PathBuf], wanted: &[String]) -> Option<Vec<Model>> {
        let models: Vec<_> = paths.iter().map(|path| self.model(path, wanted)).collect();
        let models: Vec<_> = models.into_iter().collect::<Option<_>>()?;
        let known = || {
            models
                .iter()
                .flat_map(|model| &model.system.bad)
                .map(|bad| &*bad.name)
                .filter(|name| *name != DEADLOCK)
                .chain([DEADLOCK])
        };
        let Some(name) = wanted.iter().find(|name| !known().any(|known_name| known_name == *name))
        else {
            return Some(models);
        };
        let help = format!("give `--check` one of {}", list(known().map(quoted), "or"));
        let error = Diagnostic::new(Code::Usage, format!("there is no bad set {}", quoted(name)));
        self.report(Err(error.suggest(name, known(), help)))
    }

    fn model(&mut self, path: &Path, wanted: &[String]) -> Option<Model> {
        if Dialect::of(path) != Dialect::System {
            let message = format!("{} is no program and no rewrite system", files::named(path));
            let help = "`verify` takes Java with its `.prop` files, `.bir` and `.spad`; `basl check` proves abstractions";
            return self.report(Err(Diagnostic::new(Code::Usage, message).about(path).help(help)));
        }
        let unit = self.load(path)?;
        let mut model = self.ground(&unit)?;
        if wanted.iter().any(|name| name == DEADLOCK) {
            model.add_deadlock();
        }
        self.report(model.with_bad_sets())
    }
}
