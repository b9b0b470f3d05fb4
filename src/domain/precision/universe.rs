//! Every element of a domain on a narrow type.

use serde::Serialize;

use crate::domain::{Domains, Lowering};
use crate::logic::concrete::{Formula, Machine, Op, Overflow, Type, Value};
use crate::typing::{DomainId, Sort};

const WIDEST: u8 = 8;
/// Of the choices of an element's fields, and of an operation's operands.
pub(super) const MOST_TUPLES: usize = 1 << 16;
/// Of the choices of fields and a value.
const MOST_MEMBERSHIPS: usize = 1 << 24;

/// Values, by their positions in the order of their type. `false` is 0, and `true` is 1.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct ValueSet([u128; 2]);

impl ValueSet {
    pub fn insert(&mut self, position: usize) {
        self.0[position / 128] |= 1 << (position % 128);
    }

    pub fn contains(self, position: usize) -> bool {
        self.0[position / 128] >> (position % 128) & 1 == 1
    }

    pub fn len(self) -> u32 {
        self.0[0].count_ones() + self.0[1].count_ones()
    }

    pub fn is_subset(self, other: Self) -> bool {
        self.0[0] & !other.0[0] == 0 && self.0[1] & !other.0[1] == 0
    }

    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let half = self.0.iter().position(|&bits| bits != 0)?;
            let lowest = self.0[half].trailing_zeros();
            self.0[half] ^= 1 << lowest;
            Some(128 * half + lowest as usize)
        })
    }
}

impl FromIterator<usize> for ValueSet {
    fn from_iter<I: IntoIterator<Item = usize>>(positions: I) -> Self {
        let mut set = Self::default();
        positions.into_iter().for_each(|position| set.insert(position));
        set
    }
}

pub(crate) struct Element {
    /// For each field, a position among its values.
    pub fields: Vec<usize>,
    pub members: ValueSet,
}

/// What is serialised determines the rest.
#[derive(Serialize)]
pub(crate) struct Universe {
    pub machine: Machine,
    pub field_types: Vec<Type>,
    invariant: Formula,
    /// Of the fields, and then a value.
    pub contains: Formula,
    #[serde(skip)]
    pub values: Vec<Value>,
    /// Those with fewer members come first.
    #[serde(skip)]
    pub elements: Vec<Element>,
    /// The element that each choice of fields is.
    #[serde(skip)]
    by_fields: Vec<Option<u32>>,
}

/// Every tuple of positions below these sizes. The last position changes fastest.
pub(crate) fn tuples(sizes: &[usize]) -> impl Iterator<Item = Vec<usize>> + use<> {
    let sizes = sizes.to_vec();
    (0..sizes.iter().product()).map(move |mut number: usize| {
        let mut digits = vec![0; sizes.len()];
        for (digit, size) in digits.iter_mut().zip(&sizes).rev() {
            (*digit, number) = (number % size, number / size);
        }
        digits
    })
}

/// Every way to take one of each list.
pub(crate) fn combinations<T: Copy>(choices: &[Vec<T>]) -> impl Iterator<Item = Vec<T>> {
    let all = tuples(&Vec::from_iter(choices.iter().map(Vec::len)));
    all.map(move |tuple| tuple.iter().zip(choices).map(|(&at, among)| among[at]).collect())
}

pub(super) fn product(sizes: &[usize]) -> usize {
    sizes.iter().fold(1, |product, &size| product.saturating_mul(size))
}

impl Universe {
    /// `None` unless the domain is on a narrow integer, and has few elements.
    pub fn new(domains: &Domains, domain: DomainId) -> Option<Self> {
        let (ty, sort) = (domains.carriers[domain].ty, Sort::Element(domain));
        let machine = ty.machine().filter(|machine| machine.bits <= WIDEST)?;
        let mut lowering = Lowering::new(domains);
        let element = lowering.build(&sort, &mut |lowering, ty| lowering.variable(ty));
        let (field_types, value) = (lowering.variables.clone(), lowering.variable(ty));
        let invariant = lowering.is_well_formed(&sort, &element);
        let contains = lowering.holds(domain, "contains", vec![element, vec![value]]);
        let [invariant, contains] =
            [invariant, contains].map(|root| lowering.graph.nodes.formula(root));
        let values =
            (0..1usize << machine.bits).map(|offset| Value::Integer(machine.min() + offset));
        let (values, elements, by_fields) = (values.collect(), Vec::new(), Vec::new());
        let mut universe =
            Self { machine, field_types, invariant, contains, values, elements, by_fields };
        let count = product(&universe.field_sizes());
        let is_countable = |ty: &Type| *ty == Type::Boolean || ty.is_integer();
        (universe.field_types.iter().all(is_countable)
            && count <= MOST_TUPLES
            && count * universe.values.len() <= MOST_MEMBERSHIPS)
            .then_some(())?;
        universe.find_elements();
        Some(universe).filter(|universe| !universe.elements.is_empty())
    }

    fn field_sizes(&self) -> Vec<usize> {
        let size = |&ty: &Type| if ty == Type::Boolean { 2 } else { self.values.len() };
        self.field_types.iter().map(size).collect()
    }

    fn find_elements(&mut self) {
        let mut elements = Vec::new();
        for fields in tuples(&self.field_sizes()) {
            let mut arguments = self.field_values(&fields);
            if self.invariant.holds(&arguments) {
                let members = (0..self.values.len()).filter(|&position| {
                    arguments.truncate(fields.len());
                    arguments.push(self.values[position].clone());
                    self.contains.holds(&arguments)
                });
                elements.push(Element { members: members.collect(), fields });
            }
        }
        elements
            .sort_by_cached_key(|element| (element.members.len(), self.weight(&element.fields)));
        self.by_fields = vec![None; product(&self.field_sizes())];
        for (id, element) in elements.iter().enumerate() {
            let number = self.number(element.fields.iter().copied());
            self.by_fields[number] = Some(id as u32);
        }
        self.elements = elements;
    }

    /// How far from zero the fields are. Bits count without a sign.
    pub fn weight(&self, fields: &[usize]) -> usize {
        let zero = if self.machine.signed { self.values.len() / 2 } else { 0 };
        let is_bitwise = self.contains.uses(Op::is_bitwise);
        let distance = |(&position, &ty): (&usize, &Type)| match ty {
            Type::Boolean => position,
            _ if is_bitwise => position ^ zero,
            _ => position.abs_diff(zero),
        };
        fields.iter().zip(&self.field_types).map(distance).sum()
    }

    fn number(&self, fields: impl Iterator<Item = usize>) -> usize {
        fields.zip(&self.field_types).fold(0, |number, (position, &ty)| {
            number * if ty == Type::Boolean { 2 } else { self.values.len() } + position
        })
    }

    /// A field of another integer type takes only the values of the domain's type, cast.
    pub fn has_every_element(&self) -> bool {
        self.field_types.iter().all(|&ty| ty == Type::Boolean || ty == Type::Machine(self.machine))
    }

    pub fn field_values(&self, fields: &[usize]) -> Vec<Value> {
        let value = |(&position, &ty): (&usize, &Type)| match ty {
            Type::Boolean => Value::Boolean(position == 1),
            _ => self.values[position].cast(ty, Overflow::Wraps).expect("integers can be cast"),
        };
        fields.iter().zip(&self.field_types).map(value).collect()
    }

    pub fn position(&self, value: &Value) -> usize {
        let Some(number) = value.as_integer() else { return usize::from(*value == Value::TRUE) };
        (self.machine.wrap(number) - self.machine.min()).try_into().expect("the type is narrow")
    }

    /// `None` if the fields break the invariant.
    pub fn element(&self, fields: impl Iterator<Item = usize>) -> Option<&Element> {
        self.by_fields[self.number(fields)].map(|id| &self.elements[id as usize])
    }

    /// An element with the fewest members that has these, and none that `bound` lacks.
    pub fn least_between(&self, members: ValueSet, bound: ValueSet) -> Option<&Element> {
        let first = self.elements.partition_point(|element| element.members.len() < members.len());
        let mut candidates = self.elements[first..].iter();
        candidates
            .find(|element| members.is_subset(element.members) && element.members.is_subset(bound))
    }
}
