//! The accesses that may be half of a race, by locksets (Savage et al., TOCS 1997) found statically.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Access, Cell, Flow, Mode, Site};
use crate::program::bir::SingleThreadedPrefix;

impl Flow<'_> {
    /// Ordinary accesses to shared data that is written while there are several threads, unless one
    /// monitor guards them all.
    pub fn may_race(&self) -> FxHashSet<Site> {
        let (prefix, mut accesses) =
            (SingleThreadedPrefix::new(self.model), FxHashMap::<_, Vec<_>>::default());
        for site in self.sites().filter(|&site| self.mode(site) == Mode::Open) {
            let id = self.instances[site.instance].id;
            let Some(Access { cells, is_write }) = self.access(site) else { continue };
            let is_plain = |is_volatile: bool| !is_volatile && !self.model[id].is_trusted;
            let is_exposed = |cell: &Cell| match *cell {
                Cell::Field(object, field) => {
                    self.is_shared(object) && is_plain(self.model[field].is_volatile)
                }
                Cell::Global(global) => is_plain(self.model[global].is_volatile),
                Cell::Elements(array) => self.is_shared(array),
                _ => false,
            };
            let exposed = cells.into_iter().filter(is_exposed);
            for cell in exposed.filter(|_| !prefix.is_alone(id, site.at)) {
                accesses.entry(cell).or_default().push((site, is_write));
            }
        }
        let mut suspects = FxHashSet::default();
        for (cell, all) in accesses {
            let sites = all.iter().map(|&(site, _)| site);
            let is_of_object = !matches!(cell, Cell::Global(_));
            let is_guarded = is_of_object && sites.clone().all(|site| self.locks.holds(self, site))
                || self.locks.share_one(self, sites.clone());
            if !is_guarded && all.iter().any(|&(_, is_write)| is_write) {
                suspects.extend(sites);
            }
        }
        suspects
    }
}
