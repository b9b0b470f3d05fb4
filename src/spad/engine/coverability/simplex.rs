//! The general simplex of Dutertre and de Moura (CAV 2006), on sparse rows of exact integers.
//!
//! Only the limits change between questions, so each begins from the last one's solution. A variable
//! outside the basis always has a whole value.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::spad::linear::within_limit;
use crate::spad::{Budget, Budgeted, Linear, Stop};

/// It first pivots so as to keep the rows small, and after this many so as to get furthest.
const SPARSE_PIVOTS: usize = 16;
/// After this many it keeps to Bland's rule, which cannot cycle.
const FREE_PIVOTS: usize = 1000;

pub(super) type Variable = u32;

/// `sign * variable >= least`, where the sign is 1 or -1.
#[derive(Clone, Copy)]
pub(super) struct Atom {
    pub variable: Variable,
    pub sign: i64,
    pub least: i64,
}

/// An atom, taken this many times. The premises of a conflict add up to `0 >= c` for a positive `c`.
pub(super) struct Premise<Reason> {
    pub atom: Atom,
    pub times: i64,
    pub reason: Reason,
}

pub(super) type Conflict<Reason> = Vec<Premise<Reason>>;

/// `scale * basic = sum`, and what the sum is now.
#[derive(Clone)]
struct Row {
    scale: i64,
    sum: Linear,
    value: i128,
}

/// An atom's `least`.
type Limit<Reason> = Option<(i64, Reason)>;

struct Entry<Reason> {
    row: Option<Row>,
    value: i64,
    /// The basic variables whose rows have it.
    users: FxHashSet<Variable>,
    /// The lower, and the upper.
    limits: [Limit<Reason>; 2],
}

pub(super) struct Simplex<Reason> {
    entries: Vec<Entry<Reason>>,
    /// The limits that were replaced.
    trail: Vec<(Variable, i64, Limit<Reason>)>,
    /// The basic variables that may be outside their limits.
    suspects: BTreeSet<Variable>,
    /// The terms of all the rows.
    pub size: usize,
}

fn side(sign: i64) -> usize {
    usize::from(sign < 0)
}

impl<Reason: Copy> Simplex<Reason> {
    pub fn new() -> Self {
        Self { entries: Vec::new(), trail: Vec::new(), suspects: BTreeSet::new(), size: 0 }
    }

    pub fn bytes(&self) -> usize {
        2 * size_of_val(&*self.entries) + 48 * self.size
    }

    fn entry(&self, variable: Variable) -> &Entry<Reason> {
        &self.entries[variable as usize]
    }

    fn entry_mut(&mut self, variable: Variable) -> &mut Entry<Reason> {
        &mut self.entries[variable as usize]
    }

    pub fn add(&mut self, value: i64) -> Variable {
        self.entries.push(Entry {
            row: None,
            value,
            users: FxHashSet::default(),
            limits: [None; 2],
        });
        self.last()
    }

    /// Makes a variable that no row has equal to a sum of others.
    pub fn define(
        &mut self,
        variable: Variable,
        sum: &Linear,
        budget: &mut Budget,
    ) -> Budgeted<()> {
        let basics =
            sum.iter().filter_map(|(id, factor)| Some((factor, self.entry(id).row.as_ref()?)));
        let common = |scale: i64, (_, row): (i64, &Row)| {
            within_limit(
                i128::from(scale / crate::spad::linear::gcd(scale, row.scale))
                    * i128::from(row.scale),
            )
        };
        let (scale, mut terms) = (basics.clone().try_fold(1, common)?, Vec::new());
        let product = |a: i64, b: i64| within_limit(i128::from(a) * i128::from(b));
        for (id, factor) in sum.iter() {
            let Some(row) = &self.entry(id).row else {
                terms.push((id, product(factor, scale)?));
                continue;
            };
            terms.extend(row.sum.scaled(product(factor, scale / row.scale)?)?.iter());
        }
        budget.spend(2 + terms.len())?;
        let row = self.row(scale, terms.into_iter().collect());
        self.set_row(variable, Some(row), None);
        Ok(())
    }

    fn row(&self, scale: i64, sum: Linear) -> Row {
        let (scale, sum) = match sum.divisor(scale) {
            1 => (scale, sum),
            divisor => (scale / divisor, sum.divided(divisor)),
        };
        Row { scale, value: sum.at(|variable| self.entry(variable).value), sum }
    }

    /// `changed` has every variable that the row gains or loses, if it is given.
    fn set_row(&mut self, basic: Variable, row: Option<Row>, changed: Option<&Linear>) {
        let old = self.entry_mut(basic).row.take().map(|row| row.sum).unwrap_or_default();
        let none = Linear::default();
        let new = row.as_ref().map_or(&none, |row| &row.sum);
        let all = changed.is_none().then(|| old.indices().chain(new.indices()));
        for variable in
            changed.into_iter().flat_map(Linear::indices).chain(all.into_iter().flatten())
        {
            let users = &mut self.entry_mut(variable).users;
            _ = if new.get(variable) == 0 { users.remove(&basic) } else { users.insert(basic) };
        }
        self.size = self.size + new.len() - old.len();
        self.entry_mut(basic).row = row;
        self.suspects.insert(basic);
    }

    pub fn last(&self) -> Variable {
        self.entries.len() as Variable - 1
    }

    /// Removes the last variable, which has no limits.
    pub fn pop(&mut self, budget: &mut Budget) -> Budgeted<()> {
        let last = self.last();
        if let Some(&user) = self.entry(last).users.iter().min() {
            let limits = [1, -1]
                .into_iter()
                .filter_map(|sign| Some(sign * self.limit(user, sign)?.atom.least));
            let value = limits.chain([self.floor(user)]).next().expect("the last is always there");
            self.pivot(user, last, value, budget)?;
        }
        self.set_row(last, None, None);
        self.suspects.remove(&last);
        self.entries.pop();
        Ok(())
    }

    /// A variable's value, as a numerator and a denominator.
    fn value(&self, variable: Variable) -> (i128, i128) {
        let Entry { row, value, .. } = self.entry(variable);
        row.as_ref().map_or(((*value).into(), 1), |row| (row.value, row.scale.into()))
    }

    pub fn floor(&self, variable: Variable) -> i64 {
        let (numerator, denominator) = self.value(variable);
        within_limit(numerator.div_euclid(denominator)).unwrap_or(0)
    }

    pub fn is_whole(&self, variable: Variable) -> bool {
        let (numerator, denominator) = self.value(variable);
        denominator == 1 || numerator % denominator == 0
    }

    pub fn holds(&self, Atom { variable, sign, least }: Atom) -> bool {
        let (numerator, denominator) = self.value(variable);
        i128::from(sign) * numerator >= i128::from(least) * denominator
    }

    fn limit(&self, variable: Variable, sign: i64) -> Option<Premise<Reason>> {
        let (least, reason) = self.entry(variable).limits[side(sign)]?;
        Some(Premise { atom: Atom { variable, sign, least }, times: 1, reason })
    }

    /// The position to which [`Self::undo`] can return.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for (variable, sign, old) in self.trail.drain(mark..).rev() {
            self.entries[variable as usize].limits[side(sign)] = old;
        }
    }

    pub fn assert(&mut self, atom: Atom, reason: Reason) -> Result<(), Conflict<Reason>> {
        let Atom { variable, sign, least } = atom;
        if self.limit(variable, sign).is_some_and(|known| known.atom.least >= least) {
            return Ok(());
        }
        if let Some(opposite) =
            self.limit(variable, -sign).filter(|other| other.atom.least + least > 0)
        {
            return Err(vec![Premise { atom, times: 1, reason }, opposite]);
        }
        let old = self.entry_mut(variable).limits[side(sign)].replace((least, reason));
        self.trail.push((variable, sign, old));
        if self.entry(variable).row.is_some() {
            self.suspects.insert(variable);
        } else if !self.holds(atom) {
            self.update(variable, sign * least);
        }
        Ok(())
    }

    fn update(&mut self, variable: Variable, value: i64) {
        let change =
            i128::from(value - std::mem::replace(&mut self.entry_mut(variable).value, value));
        let users = std::mem::take(&mut self.entry_mut(variable).users);
        for &user in &users {
            let row = self.entry_mut(user).row.as_mut().expect("a user is basic");
            row.value += change * i128::from(row.sum.get(variable));
            self.suspects.insert(user);
        }
        self.entry_mut(variable).users = users;
    }

    /// A conflict, or else `None` with a solution. It gives up with [`Stop::TooLarge`], which leaves
    /// it usable, if numbers grow too large or the budget has come to `last_step`.
    pub fn check(
        &mut self,
        last_step: u64,
        budget: &mut Budget,
    ) -> Budgeted<Option<Conflict<Reason>>> {
        let mut pivots = 0;
        while let Some(&basic) = self.suspects.first() {
            budget.spend(1)?;
            let mut limits = [1, -1].into_iter().filter_map(|sign| self.limit(basic, sign));
            let broken = limits.find(|limit| !self.holds(limit.atom));
            let (Some(broken), Some(row)) = (broken, &self.entry(basic).row) else {
                self.suspects.pop_first();
                continue;
            };
            budget.spend(row.sum.len() / 4)?;
            let blocker = |(variable, factor): (Variable, i64)| {
                let limit = self.limit(variable, -broken.atom.sign * factor.signum())?;
                let is_tight = limit.atom.sign * self.entry(variable).value <= limit.atom.least;
                is_tight.then_some(Premise { times: factor.abs(), ..limit })
            };
            let mut free = row.sum.iter().filter(|&term| blocker(term).is_none());
            let entering = match pivots {
                ..SPARSE_PIVOTS => {
                    free.min_by_key(|&(id, factor)| (factor.abs() > 1, self.entry(id).users.len()))
                }
                SPARSE_PIVOTS..FREE_PIVOTS => {
                    free.min_by_key(|&(id, factor)| (-factor.abs(), self.entry(id).users.len()))
                }
                _ => free.next(),
            };
            let Some((entering, _)) = entering else {
                let of_basic =
                    Premise { times: row.scale, atom: broken.atom, reason: broken.reason };
                return Ok(Some(row.sum.iter().filter_map(blocker).chain([of_basic]).collect()));
            };
            if budget.steps() > last_step {
                return Err(Stop::TooLarge);
            }
            self.pivot(basic, entering, broken.atom.sign * broken.atom.least, budget)?;
            pivots += 1;
        }
        Ok(None)
    }

    /// `leaving` gets this value. If it fails, nothing has changed.
    fn pivot(
        &mut self,
        leaving: Variable,
        entering: Variable,
        value: i64,
        budget: &mut Budget,
    ) -> Budgeted<()> {
        let row = self.entry(leaving).row.as_ref().expect("it is basic");
        // This is zero, and has `entering` with a negative factor.
        let equation =
            row.sum.clone().with(leaving, -row.scale).divided(-row.sum.get(entering).signum());
        let scale = -equation.get(entering);
        self.entry_mut(leaving).value = value;
        let mut rows = Vec::new();
        for &user in self.entry(entering).users.iter().filter(|&&user| user != leaving) {
            let old = self.entry(user).row.as_ref().expect("a user is basic");
            budget.spend(4 + old.sum.len() / 3 + equation.len())?;
            let sum = old.sum.combined(scale, &equation, old.sum.get(entering))?;
            rows.push((
                user,
                self.row(within_limit(i128::from(old.scale) * i128::from(scale))?, sum),
            ));
        }
        budget.spend(4 + 2 * equation.len())?;
        self.set_row(leaving, None, None);
        rows.into_iter().for_each(|(user, row)| self.set_row(user, Some(row), Some(&equation)));
        self.set_row(entering, Some(self.row(scale, equation.with(entering, scale))), None);
        Ok(())
    }
}
