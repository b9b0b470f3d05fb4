//! Proves or refutes all that some files say.

use crate::abstraction::Unsound;
use crate::base::source::Edit;
use crate::driver::generics::ProvedGeneric;
use crate::driver::{Compiler, Unit, Untried};
use crate::spad::Model;

#[derive(Default)]
pub(crate) struct Checked {
    pub proved: Vec<Unit>,
    pub generic: Vec<ProvedGeneric>,
    pub unsound: Vec<Unsound>,
    /// The edits that mend the unsound rules.
    pub repairs: Vec<Edit>,
    pub models: Vec<Model>,
}

impl Compiler {
    /// `units` are those of the `inputs` that could be loaded.
    pub fn check(&mut self, units: Vec<Unit>, inputs: usize) -> Checked {
        let (mut checked, mut are_proved) = (Checked::default(), Vec::new());
        for unit in &units {
            let errors = self.diagnostics.errors();
            let (unsound, repairs) = self.refute(unit);
            checked.unsound.extend(unsound);
            checked.repairs.extend(repairs);
            are_proved.push(self.diagnostics.errors() == errors);
            if self.diagnostics.errors() == errors {
                checked.models.extend(self.ground(unit));
            }
        }
        // These come last, since each is proved on many types. An input that could not be loaded
        // may have had their instances.
        if units.len() == inputs {
            let generics = self.prove_generics(&units, Untried::IsUnknown);
            checked.unsound.splice(..0, generics.unsound);
            checked.generic = generics.proved;
        }
        let proved = units.into_iter().zip(are_proved).filter(|&(_, is_proved)| is_proved);
        Checked { proved: proved.map(|(unit, _)| unit).collect(), ..checked }
    }
}
