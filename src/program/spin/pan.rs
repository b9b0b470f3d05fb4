//! Builds the verifier for some Promela, sizes its search, and says how that ended.

use super::tools::{Halt, Tools, failure};
use crate::base::diagnostic::Diagnostic;
use crate::program::checker::{Bound, Control, Obstacle, Options, Statistics};
use crate::program::promela::Translation;

const MODEL: &str = "model.pml";
/// GCC takes minutes to optimise the functions that hold the model, and gains little by it.
const PLAIN: &str = "#define PLAIN __attribute__((optimize(\"O0\")))
struct Trans;
PLAIN void new_state(void), settable(void);
PLAIN unsigned char do_transit(struct Trans *, short);
";
const FIRST_DEPTH: usize = 1_000_000;
/// Of a step on the verifier's stack, roughly.
const STEP_BYTES: usize = 72;

#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Modes {
    /// More than one are used only where no cycle is sought.
    pub cores: usize,
    /// Keeps a few bits of each state, and so may miss some.
    pub is_bitstate: bool,
}

pub(super) enum Ending {
    Complete,
    /// What the Promela prints on the way to an error.
    Trail(String),
}

pub(super) struct Pan<'a> {
    tools: Tools<'a>,
    modes: Modes,
    options: &'a Options,
    depth: usize,
    pub statistics: Statistics,
}

/// The numbers that stand just before a phrase.
fn figures<'t>(output: &'t str, phrase: &'t str) -> impl Iterator<Item = f64> + 't {
    output.lines().filter_map(move |line| {
        let (before, _) = line.split_once(phrase)?;
        before.split_whitespace().next_back()?.parse().ok()
    })
}

impl<'a> Pan<'a> {
    pub fn new(
        modes: Modes,
        options: &'a Options,
        control: Control<'a>,
    ) -> Result<Self, Diagnostic> {
        let (tools, statistics) = (Tools::new(control)?, Statistics::default());
        let depth = FIRST_DEPTH.min((options.limits.megabytes << 18) / STEP_BYTES).max(1);
        Ok(Self { tools, modes, options, depth, statistics })
    }

    pub fn search(
        &mut self,
        translation: &Translation,
        threads: usize,
        switches: &[&str],
    ) -> Result<Ending, Halt> {
        let definitions: String =
            switches.iter().map(|switch| format!("#define {switch}\n")).collect();
        self.tools.write(MODEL, &(definitions + &translation.text))?;
        self.tools.write("plain.h", PLAIN)?;
        self.tools.build("spin", &format!("-a {MODEL}"))?;
        let mut cores = if translation.has_cycles { 1 } else { self.modes.cores.max(1) };
        if cores > 1 {
            // It refuses hidden variables, which it does not hand over. Ours are dead in every state.
            let header = self.tools.read("pan.h")?;
            self.tools
                .write("pan.h", &header.replace("#define HAS_HIDDEN", "#define HAD_HIDDEN"))?;
        }
        self.compile(translation, threads, cores)?;
        loop {
            let output = self.tools.run("./pan", &self.flags(translation))?;
            // The trail of a core that was handed its work does not replay, so one core looks again.
            if cores > 1 && output.text.contains("assertion violated") {
                cores = 1;
                self.compile(translation, threads, cores)?;
                continue;
            }
            self.count(&output.text);
            if let Some(ending) = self.judge(&output.text, output.is_success)? {
                return Ok(ending);
            }
        }
    }

    fn compile(&self, translation: &Translation, threads: usize, cores: usize) -> Result<(), Halt> {
        let (bytes, megabytes) = (translation.bytes, self.options.limits.megabytes);
        let mut flags = "-O2 -include plain.h -w -fwrapv -DNOREDUCE -o pan pan.c".to_owned();
        flags += &format!(" -DVECTORSZ={bytes} -DMEMLIM={megabytes}");
        match translation.has_cycles {
            true => flags += &format!(" -DNFAIR={}", threads / 4 + 3),
            false => flags += " -DSAFETY",
        }
        flags.extend(self.modes.is_bitstate.then_some(" -DBITSTATE"));
        flags.extend((cores > 1).then(|| format!(" -DNCORE={cores} -DVMAX={bytes}")));
        flags.extend(std::env::var("CFLAGS").map(|more| format!(" {more}")));
        self.tools.build("gcc", &flags)
    }

    fn flags(&self, translation: &Translation) -> String {
        // A table of bits takes up to half of the memory. One of states grows by itself.
        let bits = (self.options.limits.megabytes.max(1).ilog2() + 22).min(33);
        let bits = if self.modes.is_bitstate { bits } else { 18 };
        let cycles = match translation.has_cycles {
            true if self.options.is_fair => " -a -f",
            true => " -a",
            false => "",
        };
        format!("-n -E -b -m{} -w{bits}{cycles}", self.depth)
    }

    fn count(&mut self, output: &str) {
        self.statistics = Statistics {
            states: figures(output, " states, stored").sum::<f64>() as usize,
            transitions: figures(output, " transitions (=").sum::<f64>() as u64,
            bytes: (figures(output, "total actual memory usage").fold(0.0, f64::max)
                * f64::from(1 << 20)) as usize,
            seconds: figures(output, " seconds").fold(0.0, f64::max),
            ..Statistics::default()
        };
    }

    /// Nothing, if the search is to be run again. Only a report that says so is taken for complete.
    fn judge(&mut self, output: &str, is_success: bool) -> Result<Option<Ending>, Halt> {
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| output.contains(phrase));
        if says(&["depth limit reached", "max search depth too small"]) {
            let most = (self.options.limits.megabytes << 19) / STEP_BYTES;
            if self.depth >= most.min(i32::MAX as usize) {
                return Err(Halt::Stopped(Obstacle::Bound(Bound::Memory)));
            }
            self.depth = (8 * self.depth).min(most).min(i32::MAX as usize);
            return Ok(None);
        }
        if says(&["MEMLIM bound", "out of memory", "out of non-shared memory", "hash table full"]) {
            return Err(Halt::Stopped(Obstacle::Bound(Bound::Memory)));
        }
        let written =
            output.lines().find_map(|line| line.split("wrote ").nth(1)?.split_whitespace().next());
        if let Some(trail) =
            written.filter(|_| says(&["assertion violated", "acceptance cycle", "accept stutter"]))
        {
            let printed = self.tools.run("spin", &format!("-T -B -k {trail} {MODEL}"))?;
            return Ok(Some(Ending::Trail(printed.text)));
        }
        let reports = output.lines().filter(|line| line.ends_with("errors: 0")).count();
        if !is_success
            || reports == 0
            || output.lines().any(|line| line.contains("errors: ") && !line.ends_with("errors: 0"))
            || written.is_some()
            || says(&["not completed", "too small", "error:", "error,"])
        {
            return Err(failure("pan", output).into());
        }
        if self.modes.is_bitstate {
            Err(Halt::Stopped(Obstacle::Bitstate))
        } else {
            Ok(Some(Ending::Complete))
        }
    }
}
