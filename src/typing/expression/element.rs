//! Expressions on a domain's elements: constructors, fields, `T`, `{}`, and calls of blocks.

use std::rc::Rc;

use super::{Checked, Expressions, Kind, Operand, fail};
use crate::base::diagnostic::{Code, Diagnostic, count, list, quoted};
use crate::base::source::Span;
use crate::logic::concrete::{Node, NodeId, Op, Type, Value};
use crate::syntax::ast::{Name, Symbol};
use crate::typing::{Call, Callee, Carrier, DomainId, Sort};

/// The domains that the expressions of one block can speak of.
#[derive(Clone)]
pub(crate) struct Vocabulary {
    pub carriers: Rc<[Carrier]>,
    /// Whose `T` and `{}` these are, where nothing else tells.
    pub domain: DomainId,
    /// A later one hides an earlier one of the same name.
    pub constructors: Vec<(String, DomainId)>,
}

impl Expressions {
    fn vocabulary(&self) -> &Vocabulary {
        self.vocabulary.as_ref().expect("only a domain has elements")
    }

    pub fn call_node(&mut self, callee: Callee, arguments: Vec<NodeId>, sort: Sort) -> NodeId {
        let ty = sort.ty();
        let (index, _) = self.calls.insert_full(Call { callee, arguments, sort });
        self.graph.add(Node::Variable(index), ty)
    }

    pub fn input(&mut self, sort: Sort) -> NodeId {
        self.call_node(Callee::Input(self.calls.len()), Vec::new(), sort)
    }

    pub fn sort_of(&self, node: NodeId) -> Sort {
        Sort::of(node, &self.graph.nodes, |index| &self.calls[index])
    }

    pub fn part(&mut self, whole: NodeId, position: usize) -> NodeId {
        let sort = self.sort_of(whole).parts(&self.vocabulary().carriers).swap_remove(position);
        self.call_node(Callee::Part(position), vec![whole], sort)
    }

    pub fn is_empty(&mut self, element: NodeId) -> NodeId {
        self.call_node(Callee::IsEmpty, vec![element], Sort::BOOLEAN)
    }

    pub fn truth(&mut self, truth: bool) -> NodeId {
        self.graph.constant(Value::Boolean(truth), Type::Boolean)
    }

    pub fn tuple(&mut self, components: Vec<NodeId>) -> NodeId {
        let sort =
            Sort::Tuple(components.iter().map(|&component| self.sort_of(component)).collect());
        self.call_node(Callee::Build, components, sort)
    }

    /// Calls a block that every domain has, with arguments of the right sorts.
    pub fn call_block(&mut self, domain: DomainId, name: &str, arguments: &[NodeId]) -> NodeId {
        let signature = self.vocabulary().carriers[domain].signature(name).expect("it exists");
        let result = signature.result.clone().expect("it can be called");
        self.call_node(Callee::Block(signature.block), arguments.to_vec(), result)
    }

    /// `T` or `{}` of a sort, which for a tuple is that of each component.
    pub fn extremum(&mut self, is_top: bool, sort: &Sort) -> Option<NodeId> {
        let parts = match sort {
            Sort::Scalar(_) => return None,
            &Sort::Element(domain) if is_top => return Some(self.call_block(domain, "top", &[])),
            Sort::Element(_) => {
                return Some(self.call_node(Callee::Empty, Vec::new(), sort.clone()));
            }
            Sort::Outcome(_) => vec![self.truth(is_top); 2],
            Sort::Tuple(all) => {
                all.iter().map(|sort| self.extremum(is_top, sort)).collect::<Option<_>>()?
            }
        };
        Some(self.call_node(Callee::Build, parts, sort.clone()))
    }

    pub fn describe(&self, sort: &Sort) -> String {
        match sort {
            Sort::Scalar(Type::Boolean) => "a condition".to_owned(),
            Sort::Scalar(ty) => format!("`{ty}`"),
            &Sort::Element(domain) => {
                format!("an element of {}", quoted(&self.vocabulary().carriers[domain].name))
            }
            Sort::Outcome(_) => "`TRUE`, `FALSE` or `T`".to_owned(),
            Sort::Tuple(all) => {
                format!("a tuple of {}", list(all.iter().map(|sort| self.describe(sort)), "and"))
            }
        }
    }

    /// `None` for what waits for a sort: a literal, `T` or `{}`.
    pub(super) fn known_sort(&self, operand: &Operand) -> Option<Sort> {
        match operand.kind {
            Kind::Node(node) => Some(self.sort_of(node)),
            _ => self.type_of(operand).filter(|&ty| ty != Type::Object).map(Sort::Scalar),
        }
    }

    pub(super) fn default_element(&self) -> Sort {
        Sort::Element(self.vocabulary().domain)
    }

    /// The operand as a node of this sort.
    pub(super) fn coerce(&mut self, operand: Operand, sort: &Sort) -> Checked<NodeId> {
        let span = operand.span;
        let found = match (operand.kind, sort) {
            (Kind::Extremum { is_top }, _) => match self.extremum(is_top, sort) {
                Some(node) => return Ok(node),
                None => self.describe(&self.default_element()),
            },
            (Kind::Tuple(components), Sort::Tuple(sorts)) if components.len() == sorts.len() => {
                let pairs = components.into_iter().zip(sorts.iter());
                let nodes = pairs.map(|(component, sort)| self.coerce(component, sort));
                return nodes.collect::<Checked<_>>().map(|nodes| self.tuple(nodes));
            }
            (Kind::Tuple(components), _) => format!("a tuple of {}", components.len()),
            (kind, _) => {
                let ty = if let &Sort::Scalar(ty) = sort { ty } else { self.ty };
                let node = self.node(Operand { kind, span }, ty)?;
                match (self.sort_of(node), sort) {
                    (found, _) if found == *sort => return Ok(node),
                    (Sort::Outcome(_), Sort::Outcome(_)) => {
                        let parts = vec![self.part(node, 0), self.part(node, 1)];
                        return Ok(self.call_node(Callee::Build, parts, sort.clone()));
                    }
                    (found, _) => self.describe(&found),
                }
            }
        };
        let help = match sort {
            &Sort::Element(domain) => {
                let Carrier { name, fields, .. } = &self.vocabulary().carriers[domain];
                let fields: Vec<_> = fields.iter().map(|field| &*field.name).collect();
                format!("build one like `{name}({})`, or write `T` or `{{}}`", fields.join(", "))
            }
            Sort::Outcome(_) => "write `CONDITION -> TRUE;`, and end with `_ -> T;`".to_owned(),
            Sort::Tuple(_) => {
                "write the elements in parentheses, like `(a, b)`, or `{}`".to_owned()
            }
            Sort::Scalar(Type::Boolean) => "compare it with something".to_owned(),
            Sort::Scalar(ty) => {
                format!("cast a number with `({ty})`, or take a field of an element")
            }
        };
        let message = format!("expected {}, found {found}", self.describe(sort));
        fail(
            Diagnostic::new(Code::TypeMismatch, message)
                .at(span, format!("this is {found}"))
                .help(help),
        )
    }

    /// Two operands of which one at least is no number.
    pub(super) fn alike_records(
        &mut self,
        left: Operand,
        right: Operand,
    ) -> Checked<(NodeId, NodeId)> {
        let sort = match (self.known_sort(&left).or(self.known_sort(&right)), [&left, &right]) {
            (Some(sort), _) => sort,
            (
                _,
                [tuple @ Operand { kind: Kind::Tuple(_), .. }, _]
                | [_, tuple @ Operand { kind: Kind::Tuple(_), .. }],
            ) => {
                let node = self.alone(tuple.clone())?;
                self.sort_of(node)
            }
            _ => self.default_element(),
        };
        Ok((self.coerce(left, &sort)?, self.coerce(right, &sort)?))
    }

    /// `T`, `TRUE` or `FALSE`.
    pub(super) fn domain_constant(&mut self, name: &str) -> Option<Kind> {
        let sort = Sort::Outcome(self.vocabulary.as_ref()?.domain);
        if name == "T" {
            return Some(Kind::Extremum { is_top: true });
        }
        let truth = ["FALSE", "TRUE"].iter().position(|known| *known == name)? == 1;
        let parts = vec![self.truth(truth), self.truth(!truth)];
        Some(Kind::Node(self.call_node(Callee::Build, parts, sort)))
    }

    /// Follows the fields in `path`.
    pub(super) fn select<'a>(
        &mut self,
        mut operand: Operand,
        path: impl Iterator<Item = &'a str>,
    ) -> Checked<Kind> {
        for name in path {
            let (span, whole) = (operand.span, self.alone(operand)?);
            let sort = self.sort_of(whole);
            let fields = match sort {
                Sort::Element(domain) => &self.vocabulary().carriers[domain].fields[..],
                _ => &[],
            };
            let Some(position) = fields.iter().position(|field| field.name == name) else {
                let message = format!("{} has no field {}", self.describe(&sort), quoted(name));
                let names = fields.iter().map(|field| &*field.name);
                let help = match fields {
                    [] => "only an element has fields".to_owned(),
                    _ => format!("its fields are {}", list(names.clone().map(quoted), "and")),
                };
                return fail(
                    Diagnostic::new(Code::UnknownName, message)
                        .at(span, "unknown field")
                        .suggest(name, names, help),
                );
            };
            operand = Operand { kind: Kind::Node(self.part(whole, position)), span };
        }
        Ok(operand.kind)
    }

    /// `==` and `!=` compare two elements themselves. Any other operator calls its block.
    pub(super) fn apply_to_records(
        &mut self,
        op: Op,
        symbol: Symbol,
        a: NodeId,
        b: NodeId,
    ) -> Checked<NodeId> {
        if let Op::Eq | Op::Ne = op {
            let are_equal = self.call_node(Callee::Equal, vec![a, b], Sort::BOOLEAN);
            return Ok(if op == Op::Eq { are_equal } else { self.graph.not(are_equal) });
        }
        match self.sort_of(a) {
            Sort::Element(domain)
                if self.vocabulary().carriers[domain].signature(op.name()).is_some() =>
            {
                Ok(self.call_block(domain, op.name(), &[a, b][..op.arity()]))
            }
            sort => {
                let message =
                    format!("`{}` does not apply to {}", symbol.text, self.describe(&sort));
                let help = "apply it to a field, or compare with `==`";
                fail(
                    Diagnostic::new(Code::TypeMismatch, message)
                        .at(symbol.span, "not here")
                        .help(help),
                )
            }
        }
    }

    /// The names that a call in a domain may have, besides the functions.
    pub(super) fn callable_names(&self) -> Vec<&str> {
        let Some(Vocabulary { carriers, domain, constructors }) = &self.vocabulary else {
            return Vec::new();
        };
        let blocks = carriers[*domain].signatures.iter().map(|signature| &*signature.name);
        constructors.iter().map(|(name, _)| &**name).chain(blocks).chain(["isEmpty"]).collect()
    }

    /// A call of a constructor, of `isEmpty`, or of a block of the first argument's domain.
    /// Any other is given back.
    pub(super) fn call_in_domain(
        &mut self,
        function: &Name,
        operands: Vec<Operand>,
        span: Span,
    ) -> Result<Checked<NodeId>, Vec<Operand>> {
        let Some(Vocabulary { carriers, domain, constructors }) = self.vocabulary.clone() else {
            return Err(operands);
        };
        let owner = match operands.first().and_then(|first| self.known_sort(first)) {
            Some(Sort::Element(owner)) => owner,
            _ => domain,
        };
        let built = constructors.iter().rfind(|(name, _)| *name == function.text);
        let signature = carriers[owner].signature(&function.text);
        // An operation may be named like a function of numbers, such as `min`.
        let is_on_numbers =
            operands.first().is_some_and(|first| self.type_of(first) != Some(Type::Object));
        let signature =
            signature.filter(|found| !is_on_numbers || !super::call::is_function(&found.name));
        let (callee, parameters, sort) = match (built, signature) {
            (Some(&(_, built)), _) => {
                (Callee::Build, Sort::Element(built).parts(&carriers), Sort::Element(built))
            }
            (_, Some(signature)) if signature.result.is_some() => {
                let result = signature.result.clone().expect("it was tested");
                (Callee::Block(signature.block), signature.parameters.clone(), result)
            }
            _ if function.text == "isEmpty" => {
                (Callee::IsEmpty, vec![Sort::Element(owner)], Sort::BOOLEAN)
            }
            _ => return Err(operands),
        };
        if operands.len() != parameters.len() {
            let message =
                format!("{} takes {}", quoted(&function.text), count(parameters.len(), "argument"));
            let sorts = list(parameters.iter().map(|sort| self.describe(sort)), "and");
            let error = Diagnostic::new(Code::WrongArity, message)
                .at(function.span, format!("given {}", operands.len()));
            return Ok(fail(error.help(if parameters.is_empty() {
                "give it none".to_owned()
            } else {
                format!("give it {sorts}")
            })));
        }
        let argument = |(mut operand, sort): (Operand, &Sort)| {
            if let (Callee::Build, &Kind::Node(node), Some(_)) =
                (callee, &operand.kind, sort.ty().machine())
                && self.graph.nodes.type_of(node) == Type::Integral
            {
                operand.kind = Kind::Node(self.graph.cast(node, sort.ty()));
            }
            self.coerce(operand, sort)
        };
        let arguments: Checked<_> = operands.into_iter().zip(&parameters).map(argument).collect();
        Ok(arguments.map(|arguments| {
            let node = self.call_node(callee, arguments, sort);
            self.places.entry(node).or_insert(span);
            node
        }))
    }
}
