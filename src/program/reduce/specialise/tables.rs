//! The domains that a model uses, and the tables of its operations on them.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::cover::{Piece, cover};
use super::numbers::{operator, operator_of, value_of};
use super::{Family, Library, Product};
use crate::abstraction::{Cell, Domain, Operation, Token, TokenSet};
use crate::logic::concrete::{Nodes, Value};
use crate::program::bir::{Kind, Op, Operand};
use crate::program::flow::Interval;

/// A position among [`Tables::sorts`].
pub(super) type SortId = usize;

/// A family's domain for one kind of number.
pub(super) struct Sort {
    pub family: Family,
    pub kind: Kind,
    pub domain: Arc<Domain>,
    zero: Token,
    /// Empty, unless its numbers are integers.
    cover: Vec<Piece>,
}

impl Sort {
    pub fn size(&self) -> usize {
        self.domain.tokens.len()
    }

    /// How a token is stored. That of zero changes places with the first, since a new variable
    /// holds zero.
    pub fn code(&self, token: Token) -> usize {
        match token {
            _ if token == self.zero => 0,
            0 => self.zero,
            _ => token,
        }
    }

    pub fn token_of(&self, value: &Value) -> Token {
        self.domain.classifier.token_of(value).expect("every value is proved to have a token")
    }

    /// Those that the values in a range may have.
    pub fn tokens_in(&self, range: Option<Interval>) -> TokenSet {
        let Some(range) = range.filter(|_| self.kind.is_integer()) else {
            return self.domain.all();
        };
        if range.size() == 1 && range.fits(self.kind) {
            return TokenSet::of(self.token_of(&Value::Integer(range.low.into())));
        }
        let met = self.cover.iter().filter(|piece| !piece.range.intersection(&range).is_empty());
        met.fold(TokenSet::EMPTY, |tokens, piece| tokens | piece.tokens)
    }

    /// The parts of a range in which an integer token may lie.
    pub fn pieces(&self, token: Token, range: Interval) -> impl Iterator<Item = Interval> + Clone {
        let pieces = self.cover.iter().filter(move |piece| piece.tokens.contains(token));
        pieces.filter_map(move |piece| piece.range.intersection(&range).non_empty())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Input {
    Token(SortId),
    Literal(Operand),
}

/// What a table is for.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    op: Op,
    inputs: Vec<Input>,
    /// None for a branch.
    result: Option<SortId>,
}

impl Key {
    fn input_sorts(&self) -> impl Iterator<Item = SortId> {
        (self.inputs.iter())
            .filter_map(|input| if let Input::Token(sort) = *input { Some(sort) } else { None })
    }

    /// The sort of all its tokens, if they have the same.
    fn only_sort(&self) -> Option<SortId> {
        let first = self.input_sorts().next()?;
        self.input_sorts().chain(self.result).all(|sort| sort == first).then_some(first)
    }
}

pub(super) struct Tables<'a> {
    pub library: &'a mut dyn Library,
    pub sorts: Vec<Sort>,
    by_family: FxHashMap<(Family, Kind), Option<SortId>>,
    /// None, until it has been derived.
    derived: IndexMap<Key, Option<Vec<Cell>>>,
}

impl<'a> Tables<'a> {
    pub fn new(library: &'a mut dyn Library) -> Self {
        let (sorts, by_family, derived) = Default::default();
        Self { library, sorts, by_family, derived }
    }

    /// A family that does not suit the kind gives way to `Signs`.
    pub fn sort(&mut self, family: Family, kind: Kind) -> SortId {
        self.exactly(family, kind).unwrap_or_else(|| {
            let signs = self.library.standard(&Product::named("Signs"));
            self.exactly(signs, kind).expect("`Signs` suits every number")
        })
    }

    fn exactly(&mut self, family: Family, kind: Kind) -> Option<SortId> {
        *self.by_family.entry((family, kind)).or_insert_with(|| {
            let domain = self.library.domain(family, kind.scalar().concrete())?;
            let zero = domain.classifier.token_of(&domain.zero())?;
            let cover =
                if kind.is_integer() { cover(&domain.classifier, kind) } else { Vec::new() };
            self.sorts.push(Sort { family, kind, domain, zero, cover });
            Some(self.sorts.len() - 1)
        })
    }

    /// A compiled table, in which a literal stands for its token.
    fn compiled(&self, key: &Key) -> Option<Vec<Cell>> {
        let sort = &self.sorts[key.only_sort()?];
        let cells = self.library.compiled(sort.family, sort.domain.ty(), operator_of(&key.op)?)?;
        let mut positions = vec![0];
        for input in &key.inputs {
            let tokens = match *input {
                Input::Token(_) => sort.domain.all(),
                Input::Literal(literal) => TokenSet::of(sort.token_of(&value_of(literal))),
            };
            positions = (positions.iter())
                .flat_map(|at| tokens.iter().map(move |token| at * sort.size() + token))
                .collect();
        }
        Some(positions.into_iter().map(|at| cells[at]).collect())
    }

    fn result_domain(&self, key: &Key) -> Arc<Domain> {
        key.result.map_or_else(Domain::truth, |sort| Arc::clone(&self.sorts[sort].domain))
    }

    /// The table that allows every result, and so is always sound.
    fn top(&self, key: &Key) -> Vec<Cell> {
        let results = self.result_domain(key).all();
        let cell = Cell { results, overflow_only: TokenSet::EMPTY, traps: true, unsettled: true };
        vec![cell; key.input_sorts().map(|sort| self.sorts[sort].size()).product()]
    }

    /// One for each token of each input, the last running fastest. They allow everything until they
    /// are derived.
    pub fn cells(&mut self, op: &Op, inputs: &[Input], result: Option<SortId>) -> Vec<Cell> {
        let op = if let Op::Branch(test, _) = *op { Op::Branch(test, 0) } else { op.clone() };
        let key = Key { op, inputs: inputs.to_vec(), result };
        let known =
            self.compiled(&key).or_else(|| self.derived.entry(key.clone()).or_default().clone());
        known.unwrap_or_else(|| self.top(&key))
    }

    /// Whether a token of one sort tells that of another.
    pub fn refines(&mut self, fine: SortId, coarse: SortId) -> bool {
        let cells =
            |tables: &mut Self| tables.cells(&Op::Copy, &[Input::Token(fine)], Some(coarse));
        cells(self);
        self.derive_wanted();
        cells(self).iter().all(|cell| cell.results.len() <= 1)
    }

    fn operation(&self, key: &Key) -> Option<Operation> {
        let Key { op, inputs, .. } = key;
        let operands: Vec<_> =
            key.input_sorts().map(|sort| Arc::clone(&self.sorts[sort].domain)).collect();

        if let Some(operator) = operator_of(op)
            && operands.len() == inputs.len()
            && key.only_sort().is_some()
        {
            return Some(Operation::built_in(operator, &operands[0]));
        }
        let mut nodes = Nodes::default();
        let mut variables = nodes.variables(operands.iter().map(|domain| domain.ty())).into_iter();
        let node = |input: &Input| {
            let id = match *input {
                Input::Token(_) => variables.next()?,
                Input::Literal(literal) => {
                    nodes.constant(value_of(literal), literal.kind(&[]).scalar().concrete())
                }
            };
            Some((id, nodes.type_of(id)))
        };
        let arguments = inputs.iter().map(node).collect::<Option<Vec<_>>>()?;
        let root = operator(op, &arguments, &mut |node, ty| nodes.push(node, ty))?;
        Some(Operation::defined(operands, self.result_domain(key), nodes.finish(root)))
    }

    /// Derives the tables that have been asked for, and says whether there were any.
    pub fn derive_wanted(&mut self) -> bool {
        let wanted = self.derived.iter().filter(|(_, cells)| cells.is_none());
        let wanted: Vec<_> = wanted.map(|(key, _)| key.clone()).collect();
        let operations: Vec<_> = wanted.iter().map(|key| self.operation(key)).collect();
        let has_operation: Vec<_> = operations.iter().map(Option::is_some).collect();
        let mut tables =
            self.library.derive(operations.into_iter().flatten().collect()).into_iter();
        for (key, has_operation) in wanted.iter().zip(has_operation) {
            let cells = has_operation.then(|| tables.next()).flatten().flatten();
            self.derived[key] = Some(cells.unwrap_or_else(|| self.top(key)));
        }
        !wanted.is_empty()
    }
}
