//! Abstracted strings. One whose token stands for it alone stays as it is; any other becomes its
//! token's one constant.

use super::Species;
use super::builder::{Builder, Manner};
use super::steps::{Signature, look_up, number_of, token_of};
use crate::abstraction::{Exit, Table};
use crate::logic::concrete::Type;
use crate::program::bir::{
    Builtin, ConstId, Constant, Content, FieldId, Kind, Op, Operand, ProcId, Scalar, Test, TypeId,
};
use crate::program::reduce::body::Body;

pub(super) struct Canon {
    /// The string that stands for each token.
    constants: Vec<Operand>,
    /// The field with a real string's characters, if anything reads it.
    characters: Option<FieldId>,
    /// Gives what a bound variable holds in the place of a string.
    pub abstracted: ProcId,
}

impl Canon {
    pub fn new(builder: &mut Builder, table: &Table, ty: TypeId, token: FieldId) -> Self {
        let (model, domain) = (&mut builder.reduced.model, &table.domain);
        let class = model[ty].base();
        let characters = model
            .fields
            .iter()
            .position(|own| Some(own.owner) == class && own.name == "value")
            .map(FieldId::at);
        let constant = |own| {
            model.constants.push(Constant {
                ty,
                content: Content::Fields(vec![(token, Operand::Int(own))]),
                is_mutable: false,
            });
            Operand::Constant(ConstId::at(model.constants.len() - 1))
        };
        let constants = (0..domain.tokens.len() as i32).map(constant).collect();
        let mut canon = Self { constants, characters, abstracted: ProcId(0) };
        let (mut body, string) = (Body::blank(&[Kind::Ref], Some(Kind::Ref)), Body::parameter(0));
        let stays = body.branch(string, Test::Eq, Operand::Null);
        let own = canon.token_of(&mut body, table, (ty, token), string);
        for (constant, at) in
            canon.constants.iter().zip(0..).filter(|own| !table.one_to_one.contains(own.1))
        {
            let other = body.branch(own, Test::Ne, Operand::Int(at as i32));
            body.help(None, Op::Return, &[*constant]);
            body.place(other);
        }
        body.place(stays);
        body.help(None, Op::Return, &[string]);
        canon.abstracted = builder.procedure(&format!("{}.of", domain.name), Manner::Pure, body);
        canon
    }

    /// The number of the token of a string that is not null.
    fn token_of(
        &self,
        body: &mut Body,
        table: &Table,
        (ty, token): (TypeId, FieldId),
        string: Operand,
    ) -> Operand {
        let (to, done, is_real) =
            (body.code.temporary(Scalar::Int), body.label(), body.unless_of(ty, string));
        body.help(Some(to), Op::Get(token), &[string]);
        body.goto(done);
        body.place(is_real);
        match self.characters {
            Some(field) => {
                let characters = body.compute(Scalar::Ref, Op::Get(field), &[string]);
                // The token of another abstraction has no characters.
                let has_them = body.branch(characters, Test::Ne, Operand::Null);
                body.doubt("strings that are bound to different abstractions meet; bind them to the same one");
                body.any_of(&[]);
                body.place(has_them);
                let own = token_of(body, &table.domain, characters);
                body.help(Some(to), Op::Copy, &[own]);
            }
            None => body.any_of(&[]),
        }
        body.place(done);
        to.into()
    }
}

/// None for a method that the model lacks. `joined` is what `+` calls.
pub(super) fn summary(
    builder: &mut Builder,
    (species, canon): (&Species, &Canon),
    name: &str,
    signature: &Signature,
) -> Option<ProcId> {
    let (parameters, result) = signature;
    let modelled = if name == "joined" { "concat" } else { name };
    let table = species.table.operations.iter().find(|own| own.operation.name == modelled)?;
    let (method, domains) = (table.operation.method()?, &table.operation.operands);
    let kinds =
        domains.iter().map(|own| if own.ty() == Type::Object { Kind::Ref } else { Kind::Int });
    kinds.eq(parameters.iter().copied()).then_some(())?;
    let (mut body, mut tokens) = (Body::blank(parameters, *result), Vec::new());
    let (lost, differs) = (body.label(), body.label());
    for (at, domain) in domains.iter().enumerate() {
        let own = Body::parameter(at);
        tokens.push(match parameters[at] {
            Kind::Ref => {
                let is_string = body.compute(Scalar::Boolean, Op::Is(species.class), &[own]);
                let other = if name == "equals" && at > 0 { differs } else { lost };
                body.help(None, Op::Branch(Test::Eq, other), &[is_string, Operand::Int(0)]);
                canon.token_of(&mut body, &species.table, (species.ty, species.token), own)
            }
            _ => token_of(&mut body, domain, own),
        });
    }
    for (outcome, label) in look_up(&mut body, table, &tokens, lost) {
        body.place(label);
        let value = match (&outcome.exit, result) {
            (Exit::Throw(name), _) => {
                builder.throw(&mut body, name);
                continue;
            }
            (Exit::Return(Some(token)), Some(Kind::Ref)) => canon.constants[*token],
            (&Exit::Return(Some(token)), _) => {
                number_of(&mut body, method.returns.as_ref()?, token)
            }
            // The model does not say which character `charAt` gives.
            _ => body.compute(
                Scalar::Char,
                Builtin::Choose,
                &[Operand::Int(0), Operand::Int(u16::MAX.into())],
            ),
        };
        body.help(None, Op::Return, &[value]);
    }
    body.place(differs);
    (name == "equals").then(|| body.help(None, Op::Return, &[Operand::Int(0)]));
    body.place(lost);
    body.any_of(&[]);
    let name = format!("{}.{name}", builder.model()[species.ty].name);
    Some(builder.wrapped(&name, body, |_, _| {}))
}
