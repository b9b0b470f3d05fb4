//! The summaries of the methods of strings.
//!
//! A string whose token stands for it alone stays as it is. Any other is replaced by a constant
//! that represents its token.

use super::methods::{
    Signature, THIS, branch_unless_instance, look_up, number_of, token_of, unmodelled,
};
use super::{BoundClass, CallMode, Declarations};
use crate::abstraction::{Domain, Exit, Table};
use crate::logic::concrete::Type;
use crate::program::bir::{
    Builtin, CodeBuilder, ConstId, Constant, Content, FieldId, Kind, Op, Operand, ProcId, Scalar,
    Target, Test, TypeId,
};

pub(super) struct Strings {
    /// The type of the representatives, and its field.
    subtype: TypeId,
    token: FieldId,
    /// By token.
    representatives: Vec<Operand>,
    /// The field with a real string's characters, if anything reads it.
    characters: Option<FieldId>,
    pub bound_variables: Vec<Target>,
    /// Gives what such a variable holds in the place of a string.
    pub abstraction: ProcId,
}

impl Strings {
    pub fn new(
        declarations: &mut Declarations,
        table: &Table,
        subtype: TypeId,
        token: FieldId,
    ) -> Self {
        let model = &mut declarations.reduced.model;
        let class = model[subtype].base();
        let mut fields = model.fields.iter();
        let characters =
            fields.position(|field| Some(field.owner) == class && field.name == "value");
        let representative = |number| {
            let content = Content::Fields(vec![(token, Operand::Int(number))]);
            model.constants.push(Constant { ty: subtype, content, is_mutable: false });
            Operand::Constant(ConstId::at(model.constants.len() - 1))
        };
        let strings = Self {
            subtype,
            token,
            representatives: (0..table.domain.tokens.len() as i32).map(representative).collect(),
            characters: characters.map(FieldId::at),
            bound_variables: Vec::new(),
            abstraction: ProcId::default(),
        };
        let (name, body) = (format!("{}.of", table.domain.name), strings.abstraction_code(table));
        Self { abstraction: declarations.procedure(&name, CallMode::Pure, body), ..strings }
    }

    fn abstraction_code(&self, table: &Table) -> CodeBuilder {
        let mut body = CodeBuilder::new([Scalar::Ref], Some(Scalar::Ref));
        let stays = body.branch(THIS, Test::Eq, Operand::Null);
        let found = self.token_of(&mut body, &table.domain, THIS);
        for token in (table.domain.all() - table.one_to_one).iter() {
            let other = body.branch(found, Test::Ne, Operand::Int(token as i32));
            body.effect(Op::Return, &[self.representatives[token]]);
            body.place(other);
        }
        body.place(stays);
        body.effect(Op::Return, &[THIS]);
        body
    }

    /// The number of the token of a string that is not null.
    fn token_of(&self, body: &mut CodeBuilder, domain: &Domain, string: Operand) -> Operand {
        let (to, done) = (body.code.temporary(Scalar::Int), body.label());
        let is_real = branch_unless_instance(body, self.subtype, string);
        body.assign(to, Op::Get(self.token), &[string]);
        body.goto(done);
        body.place(is_real);
        if let Some(field) = self.characters {
            let characters = body.value(Op::Get(field), &[string], Scalar::Ref);
            // A representative for another abstraction has no characters.
            let has_characters = body.branch(characters, Test::Ne, Operand::Null);
            body.under_approximate(
                "strings that are bound to different abstractions meet; bind them to the same one",
            );
            body.effect(unmodelled(), &[]);
            body.place(has_characters);
            let token = token_of(body, domain, characters);
            body.assign(to, Op::Copy, &[token]);
        } else {
            body.effect(unmodelled(), &[]);
        }
        body.place(done);
        to.into()
    }

    /// None for a method that the model lacks. `joined` is what `+` calls.
    pub fn summary(
        &self,
        declarations: &mut Declarations,
        bound: &BoundClass,
        signature: &Signature,
    ) -> Option<ProcId> {
        let name = &*signature.name;
        let table = bound.operation(if name == "joined" { "concat" } else { name })?;
        let (method, domains) = (table.operation.method()?, &table.operation.operands);
        let kind = |ty| if ty == Type::Object { Kind::Ref } else { Kind::Int };
        let kinds = domains.iter().map(|domain| kind(domain.ty()));
        kinds.eq(signature.parameters.iter().copied()).then_some(())?;

        let (mut body, mut tokens) = (signature.builder(), Vec::new());
        let (unsupported, differs) = (body.label(), body.label());
        for (operand, domain) in body.parameters().into_iter().zip(domains) {
            tokens.push(if domain.ty() == Type::Object {
                let is_string = body.value(Op::Is(bound.class), &[operand], Scalar::Boolean);
                let other = if name == "equals" && operand != THIS { differs } else { unsupported };
                body.goto_if(is_string, Test::Eq, Operand::Int(0), other);
                self.token_of(&mut body, &bound.table.domain, operand)
            } else {
                token_of(&mut body, domain, operand)
            });
        }
        for (outcome, label) in look_up(&mut body, table, &tokens, unsupported) {
            body.place(label);
            let result = match outcome.exit {
                Exit::Throw(ref exception) => {
                    declarations.throw(&mut body, exception);
                    continue;
                }
                Exit::Return(Some(token)) if signature.result == Some(Kind::Ref) => {
                    self.representatives[token]
                }
                Exit::Return(Some(token)) => number_of(&mut body, method.returns.as_ref()?, token),
                // The model does not say which character `charAt` gives.
                _ => body.value(Builtin::Choose, &[0, 0xFFFF].map(Operand::Int), Scalar::Char),
            };
            body.effect(Op::Return, &[result]);
        }
        body.place(differs);
        if name == "equals" {
            body.effect(Op::Return, &[Operand::Int(0)]);
        }
        body.place(unsupported);
        body.effect(unmodelled(), &[]);
        Some(declarations.summary(self.subtype, name, body, |_, _| {}))
    }
}
