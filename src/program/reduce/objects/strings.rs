//! Abstracted strings. One whose token stands for it alone stays as it is; any other becomes its
//! token's one constant.

use super::Species;
use super::declarations::{CallMode, Declarations};
use super::methods::{Signature, look_up, number_of, token_of};
use crate::abstraction::{Exit, Table};
use crate::logic::concrete::Type;
use crate::program::bir::{
    Builtin, ConstId, Constant, Content, FieldId, Kind, Op, Operand, ProcId, Scalar, Test, TypeId,
};
use crate::program::reduce::body::Body;

pub(super) struct Representatives {
    /// The string that stands for each token.
    constants: Vec<Operand>,
    /// The field with a real string's characters, if anything reads it.
    characters: Option<FieldId>,
    /// Gives what a bound variable holds in the place of a string.
    pub abstracted: ProcId,
}

impl Representatives {
    pub fn new(declarations: &mut Declarations, table: &Table, ty: TypeId, token: FieldId) -> Self {
        let (model, domain) = (&mut declarations.reduced.model, &table.domain);
        let class = model[ty].base();
        let characters = model
            .fields
            .iter()
            .position(|field| Some(field.owner) == class && field.name == "value")
            .map(FieldId::at);
        let constant = |number| {
            model.constants.push(Constant {
                ty,
                content: Content::Fields(vec![(token, Operand::Int(number))]),
                is_mutable: false,
            });
            Operand::Constant(ConstId::at(model.constants.len() - 1))
        };
        let constants = (0..domain.tokens.len() as i32).map(constant).collect();
        let mut representatives = Self { constants, characters, abstracted: ProcId(0) };
        let (mut body, string) = (Body::blank(&[Kind::Ref], Some(Kind::Ref)), Body::parameter(0));
        let stays = body.branch(string, Test::Eq, Operand::Null);
        let found = representatives.token_of(&mut body, table, (ty, token), string);
        for (constant, at) in representatives
            .constants
            .iter()
            .zip(0..)
            .filter(|&(_, at)| !table.one_to_one.contains(at))
        {
            let other = body.branch(found, Test::Ne, Operand::Int(at as i32));
            body.help(None, Op::Return, &[*constant]);
            body.place(other);
        }
        body.place(stays);
        body.help(None, Op::Return, &[string]);
        representatives.abstracted =
            declarations.procedure(&format!("{}.of", domain.name), CallMode::Pure, body);
        representatives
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
                body.under_approximate("strings that are bound to different abstractions meet; bind them to the same one");
                body.any_of(&[]);
                body.place(has_them);
                let number = token_of(body, &table.domain, characters);
                body.help(Some(to), Op::Copy, &[number]);
            }
            None => body.any_of(&[]),
        }
        body.place(done);
        to.into()
    }
}

/// None for a method that the model lacks. `joined` is what `+` calls.
pub(super) fn summary(
    declarations: &mut Declarations,
    (species, representatives): (&Species, &Representatives),
    name: &str,
    signature: &Signature,
) -> Option<ProcId> {
    let (parameters, result) = signature;
    let modelled = if name == "joined" { "concat" } else { name };
    let table = species.table.operations.iter().find(|table| table.operation.name == modelled)?;
    let (method, domains) = (table.operation.method()?, &table.operation.operands);
    let kinds = domains
        .iter()
        .map(|domain| if domain.ty() == Type::Object { Kind::Ref } else { Kind::Int });
    kinds.eq(parameters.iter().copied()).then_some(())?;
    let (mut body, mut tokens) = (Body::blank(parameters, *result), Vec::new());
    let (lost, differs) = (body.label(), body.label());
    for (at, domain) in domains.iter().enumerate() {
        let operand = Body::parameter(at);
        tokens.push(match parameters[at] {
            Kind::Ref => {
                let is_string = body.compute(Scalar::Boolean, Op::Is(species.class), &[operand]);
                let other = if name == "equals" && at > 0 { differs } else { lost };
                body.help(None, Op::Branch(Test::Eq, other), &[is_string, Operand::Int(0)]);
                representatives.token_of(
                    &mut body,
                    &species.table,
                    (species.ty, species.token),
                    operand,
                )
            }
            _ => token_of(&mut body, domain, operand),
        });
    }
    for (outcome, label) in look_up(&mut body, table, &tokens, lost) {
        body.place(label);
        let value = match (&outcome.exit, result) {
            (Exit::Throw(name), _) => {
                declarations.throw(&mut body, name);
                continue;
            }
            (Exit::Return(Some(token)), Some(Kind::Ref)) => representatives.constants[*token],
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
    let name = format!("{}.{name}", declarations.model()[species.ty].name);
    Some(declarations.wrapped(&name, body, |_, _| {}))
}
