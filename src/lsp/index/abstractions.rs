//! The names in abstractions.

use super::expressions::Context;
use super::tokens::Tokens;
use super::{Kind, Resolver, Symbol, Word};
use crate::logic::concrete::{Op, Type};
use crate::syntax::ast::{self, Clause, Element, Member, Name, Names, TokenName};
use crate::typing::{DeclaredMethod, Definition, ModuleId};

/// The tokens that the rules of one operation can name.
struct Shape<'p> {
    own: Tokens<'p>,
    /// Any further operand has the abstraction's own.
    operands: Vec<Tokens<'p>>,
    result: Tokens<'p>,
    /// Of a method, whose `result` is the object's next token.
    returned: Tokens<'p>,
}

impl<'p> Shape<'p> {
    fn of(own: &Tokens<'p>) -> Self {
        let (operands, returned) = Default::default();
        Self { own: own.clone(), operands, result: own.clone(), returned }
    }
}

fn outcomes<'p>() -> [Symbol<'p>; 3] {
    ["T", "TRUE", "FALSE"].map(|name| Symbol::built_in(name, Kind::Constant))
}

impl<'p> Resolver<'p> {
    pub(super) fn written_abstraction(&self, definition: Definition) -> &'p ast::Abstraction {
        &self.tree(definition.module).abstractions[definition.position]
    }

    pub(super) fn abstraction(&self, definition: Definition) {
        let (written, own) = (self.written_abstraction(definition), self.tokens(definition));
        let mut context = self.header(definition, written, &self.abstractions);
        // A generic one may extend any model.
        let models: Vec<_> = match self.models.find((&written.extends).into(), self.root, None) {
            _ if written.type_parameter.is_some() => self.models.all().collect(),
            model => model.into_iter().flat_map(|model| self.model_lineage(model)).collect(),
        };
        context.fields = self.model_fields(&models);
        context.functions.extend(written.members.iter().filter_map(|member| match member {
            Member::Helper(function) => Some(Symbol::declared(&function.name, Kind::Function)),
            _ => None,
        }));
        for member in &written.members {
            match member {
                &Member::Require(condition) => _ = self.expression(condition, &context),
                Member::Tokens(line) | Member::Default(line) | Member::OneToOne(line) => {
                    self.names(&line.value, &Shape::of(&own), &[], &context);
                }
                Member::Function(function) => self.arms(function, &own, context.clone()),
                Member::Helper(function) => self.function(function, &context),
                Member::Block(block) => {
                    self.index.borrow_mut().headers.push(block.header);
                    if let Some(name) = &block.name {
                        self.refer(
                            name,
                            Op::TABULATED.map(|op| Symbol::built_in(op.name(), Kind::Operation)),
                        );
                    }
                    let result = if block.is_test { Tokens::default() } else { own.clone() };
                    self.rules(&block.rules, &Shape { result, ..Shape::of(&own) }, &context);
                }
                Member::Operation(operation) => self.operation(operation, &own, &context),
                Member::Conversion(_, target) => _ = self.refer_to_abstraction(target),
                Member::Values(ty, factors) => {
                    self.refer_to_type(ty, &context);
                    self.factors(factors, &self.abstractions, None, &context);
                }
                Member::Method(name, rules) => {
                    self.index.borrow_mut().headers.push(name.span);
                    self.rules(
                        rules,
                        &self.method_shape(name, definition, &models, &own),
                        &context,
                    );
                }
                Member::Damaged => {}
            }
        }
    }

    fn arms(&self, function: &'p ast::Function, own: &Tokens<'p>, mut context: Context<'p>) {
        self.index.borrow_mut().headers.push(function.keyword);
        self.parameters([&function.variable], &mut context);
        let shape = Shape::of(own);
        for arm in &function.arms {
            let context = self.clauses(&arm.clauses, &context);
            arm.guard.iter().for_each(|&guard| _ = self.expression(guard, &context));
            self.names(&arm.result, &shape, &[], &context);
        }
    }

    fn clauses(&self, clauses: &'p [Clause], outer: &Context<'p>) -> Context<'p> {
        let mut context = outer.clone();
        for clause in clauses {
            match clause {
                Clause::For(name, first, last) => {
                    last.iter().chain([first]).for_each(|&end| _ = self.expression(end, &context));
                    context.bind(self.declare(name, Kind::Variable), None);
                }
                &Clause::If(condition) => _ = self.expression(condition, &context),
            }
        }
        context
    }

    /// Gives the tokens of `boolean`, which are none, or of the abstraction.
    fn refer_to_abstraction(&self, name: &'p Name) -> Tokens<'p> {
        if self.refer(name, [Symbol::built_in("boolean", Kind::Type)]).is_some() {
            return Tokens::default();
        }
        let definition = self.refer_to_definition(name, &self.abstractions, None);
        definition.map(|definition| self.tokens(definition)).unwrap_or_default()
    }

    fn operation(&self, written: &'p ast::Operation, own: &Tokens<'p>, outer: &Context<'p>) {
        self.declare(&written.name, Kind::Operation);
        let mut context = outer.clone();
        self.parameters(written.operands.iter().map(|(name, _)| name), &mut context);
        self.expression(written.body, &context);
        let tokens = |ty: &'p Option<Name>| {
            ty.as_ref().map_or_else(|| own.clone(), |name| self.refer_to_abstraction(name))
        };
        let operands = written.operands.iter().map(|(_, ty)| tokens(ty)).collect();
        let shape = Shape { operands, result: tokens(&written.result), ..Shape::of(own) };
        self.rules(&written.rules, &shape, outer);
    }

    fn rules(&self, rules: &'p [ast::Rule], shape: &Shape<'p>, outer: &Context<'p>) {
        for rule in rules {
            let (context, mut variables) = (self.clauses(&rule.clauses, outer), Vec::new());
            for (position, pattern) in rule.patterns.iter().enumerate() {
                let Some(pattern) = pattern else { continue };
                let tokens = shape.operands.get(position).unwrap_or(&shape.own);
                let truths = outcomes().into_iter().skip(1).filter(|_| tokens.is_empty());
                if !self.token(pattern, tokens, &context)
                    && self.refer(&pattern.name, truths.chain(variables.clone())).is_none()
                {
                    variables.push(self.declare(&pattern.name, Kind::Variable));
                }
            }
            variables.extend(outcomes());
            self.names(&rule.result, shape, &variables, &context);
        }
    }

    fn token(&self, token: &'p TokenName, tokens: &Tokens<'p>, context: &Context<'p>) -> bool {
        token.index.iter().for_each(|&index| _ = self.expression(index, context));
        self.refer_to_token((&token.name).into(), tokens)
    }

    /// `others` are what a name may be besides a token.
    fn names(
        &self,
        names: &'p Names,
        shape: &Shape<'p>,
        others: &[Symbol<'p>],
        outer: &Context<'p>,
    ) {
        for (element, clauses) in &names.elements {
            let context = self.clauses(clauses, outer);
            let refer = |token: &'p TokenName, tokens| {
                if !self.token(token, tokens, &context) {
                    self.refer(&token.name, others.iter().cloned());
                }
            };
            match element {
                Element::Token(token) => refer(token, &shape.result),
                Element::Return(next, returned) => {
                    next.iter().for_each(|next| refer(next, &shape.result));
                    refer(returned, &shape.returned);
                }
                Element::Throw(exception) => self.record(exception.span, Kind::Type, None),
            }
        }
    }

    fn method_shape(
        &self,
        name: &'p Name,
        owner: Definition,
        models: &[Definition],
        own: &Tokens<'p>,
    ) -> Shape<'p> {
        let methods = self.methods(models);
        let of_declarer = |method: &DeclaredMethod<'p>| {
            let declarer = self.models.find(method.declarer.into(), method.module, None)?;
            self.method_symbols(declarer)
                .into_iter()
                .find(|symbol| symbol.name == method.written.name.text)
        };
        let wanted = methods
            .iter()
            .filter(|method| self.cursor.is_some() || method.written.name.text == name.text);
        self.refer(name, wanted.filter_map(of_declarer));
        let Some(method) = methods.iter().find(|method| method.written.name.text == name.text)
        else {
            return Shape::of(own);
        };
        let tokens = |ty: &Name| match Type::named(&ty.text) {
            _ if ty.text == method.declarer.text => own.clone(),
            Some(Type::Boolean) => Tokens::default(),
            Some(number) => self.values(owner, number, ty),
            None => self.tokens_named(ty.into(), method.module),
        };
        let ast::Method { is_constructor, parameters, result, .. } = method.written;
        let receiver = (!is_constructor).then(|| own.clone());
        let operands = receiver.into_iter().chain(parameters.iter().map(|given| tokens(&given.ty)));
        let returned = result.as_ref().map_or_else(|| own.clone(), tokens);
        Shape { operands: operands.collect(), returned, ..Shape::of(own) }
    }

    pub(super) fn tokens_named(&self, word: Word, module: ModuleId) -> Tokens<'p> {
        let definition = self.abstractions.find(word, module, None);
        definition.map(|definition| self.tokens(definition)).unwrap_or_default()
    }

    /// The tokens that stand for numbers of one type in the methods of `owner`.
    fn values(&self, owner: Definition, number: Type, place: &Name) -> Tokens<'p> {
        let chosen = self.ancestry(vec![owner]).into_iter().find_map(|layer| {
            self.written_abstraction(layer).members.iter().find_map(|member| match member {
                Member::Values(ty, factors) if Type::named(&ty.text) == Some(number) => {
                    Some(self.tokens_of_factors(factors, layer.module, None))
                }
                _ => None,
            })
        });
        // The first module is the standard library's.
        chosen.unwrap_or_else(|| self.tokens_named(Word { text: "Signs", span: place.span }, 0))
    }
}
