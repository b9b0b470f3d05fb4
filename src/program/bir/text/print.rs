//! Prints a model, or any three-address code.

use std::fmt::{self, Display, Formatter, Write};

use logos::Logos;

use super::tokens::Token;
use super::{VERSION, implied};
use crate::program::bir::{
    Code, Command, ConstId, Constant, Content, Local, Locking, Model, Op, Operand, Order, ProcId,
    Procedure, Scalar, Shape, TypeId,
};

/// How the ids in some code are written.
pub(crate) trait Names {
    fn ty(&self, ty: TypeId) -> String;
    fn constant(&self, constant: ConstId) -> String;
    /// The field, global, procedure or method that an operation concerns.
    fn member(&self, op: &Op) -> Option<String>;
}

/// A name or a text as the text form spells it.
pub(crate) enum Spelt<'a> {
    Name(&'a str),
    Text(&'a str),
    Units(&'a [u16]),
}

impl Display for Spelt<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Name(name) if is_token(name, Token::Word) => f.write_str(name),
            Self::Name(name) => escape(f, '`', name.encode_utf16()),
            Self::Text(text) => escape(f, '"', text.encode_utf16()),
            Self::Units(units) => escape(f, '"', units.iter().copied()),
        }
    }
}

fn is_token(text: &str, token: Token) -> bool {
    Token::lexer(text).spanned().next() == Some((Ok(token), 0..text.len()))
}

fn escape(f: &mut Formatter, quote: char, units: impl Iterator<Item = u16>) -> fmt::Result {
    f.write_char(quote)?;
    for unit in units {
        match u8::try_from(unit).map(char::from) {
            Ok('\n') => f.write_str("\\n")?,
            Ok(character) if character == quote || character == '\\' => write!(f, "\\{character}")?,
            Ok(character @ ' '..='~') => f.write_char(character)?,
            _ => write!(f, "\\u{unit:04x}")?,
        }
    }
    f.write_char(quote)
}

fn commas(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn literal(value: Operand, names: &impl Names) -> String {
    match value {
        Operand::Int(value) => value.to_string(),
        Operand::Long(value) => format!("{value}L"),
        Operand::Float(bits) => match f32::from_bits(bits) {
            value if value.is_finite() => format!("{value:?}F"),
            _ => format!("{bits:#x}F"),
        },
        Operand::Double(bits) => match f64::from_bits(bits) {
            value if value.is_finite() => format!("{value:?}D"),
            _ => format!("{bits:#x}D"),
        },
        Operand::Constant(constant) => names.constant(constant),
        Operand::Null | Operand::Local(_) => "null".to_owned(),
    }
}

struct Printer<'a, N> {
    code: &'a Code,
    names: &'a N,
}

/// Writes a procedure's signature, then `attributes`, then its body.
pub(crate) fn write_code(
    out: &mut impl Write,
    code: &Code,
    attributes: &str,
    names: &impl Names,
) -> fmt::Result {
    let printer = Printer { code, names };
    let declared =
        |at| format!("{}: {}", printer.local(Local::at(at)), code.locals[at].scalar.word());
    let result = code.result.map(|result| format!(": {}", result.word())).unwrap_or_default();
    writeln!(out, "({}){result}{attributes}", commas((0..code.parameters).map(declared)))?;
    for group in (code.parameters..code.locals.len()).collect::<Vec<_>>().chunks(6) {
        writeln!(out, "  local {}", commas(group.iter().copied().map(declared)))?;
    }
    let mut is_target = vec![false; code.commands.len() + 1];
    code.targets().for_each(|target| is_target[target as usize] = true);
    let (mut line, mut handlers) = (0, &[][..]);
    for (at, command) in code.commands.iter().enumerate() {
        if is_target[at] {
            writeln!(out, "L{at}:")?;
        }
        if std::mem::replace(&mut line, command.line) != line {
            writeln!(out, "  line {line}")?;
        }
        if std::mem::replace(&mut handlers, code.handlers(command)) != handlers {
            let clauses = handlers.iter().map(|handler| {
                let ty = handler.ty.map(|ty| format!(": {}", names.ty(ty))).unwrap_or_default();
                format!(" {}{ty} -> L{}", printer.local(handler.to), handler.target)
            });
            writeln!(out, "  catch{}", clauses.collect::<Vec<_>>().join(","))?;
        }
        let to = command.to.map(|to| format!("{} = ", printer.local(to))).unwrap_or_default();
        writeln!(out, "    {to}{}", printer.command(command))?;
    }
    Ok(())
}

impl<N: Names> Printer<'_, N> {
    fn local(&self, local: Local) -> String {
        match &self.code.locals[local.index()].name {
            None => format!("%{}", local.0),
            Some(name) if is_token(&format!("%{name}"), Token::Local) && !name.starts_with('`') => {
                format!("%{name}")
            }
            Some(name) => format!("%{}", Escaped(name)),
        }
    }

    fn command(&self, command: &Command) -> String {
        let operand = |operand: &Operand| match operand.local() {
            Some(local) => self.local(local),
            None => literal(*operand, self.names),
        };
        let all: Vec<_> = command.operands.iter().map(operand).collect();
        let (word, name) = match command.op {
            Op::Copy => return all[0].clone(),
            Op::Binary(op) => return format!("{} {} {}", all[0], op.word(), all[1]),
            Op::Goto(target) => return format!("goto L{target}"),
            Op::Branch(test, target) => {
                return format!("if {} {} {} goto L{target}", all[0], test.word(), all[1]);
            }
            Op::Switch(ref cases, default) => {
                let cases = commas(cases.iter().map(|(value, to)| format!("{value} -> L{to}")));
                return format!("switch {} {{{cases}}} else L{default}", all[0]);
            }
            Op::Return => return format!("return {}", commas(all)).trim_end().to_owned(),
            Op::Convert(scalar) => ("convert", Some(scalar.word().to_owned())),
            Op::Math(function) => (function.word(), None),
            Op::Builtin(builtin) => (builtin.word(), None),
            Op::New(ty) => ("new", Some(self.names.ty(ty))),
            Op::Is(ty) => ("is", Some(self.names.ty(ty))),
            Op::Cast(ty) => ("cast", Some(self.names.ty(ty))),
            Op::Intern(ty) => ("intern", Some(self.names.ty(ty))),
            Op::Get(_) => ("get", None),
            Op::Put(_) => ("put", None),
            Op::Read(_) => ("read", None),
            Op::Write(_) => ("write", None),
            Op::Call(_) => ("call", None),
            Op::Dispatch(_) => ("dispatch", None),
            Op::Once(_) => ("once", None),
            Op::Spawn(_) => ("spawn", None),
            Op::Mark(..) => ("mark", None),
            Op::Fail(ref property) => ("fail", Some(Spelt::Name(property).to_string())),
            Op::Gap(gap, ref text) => (gap.word(), Some(Spelt::Text(text).to_string())),
        };
        let name = name.or_else(|| self.names.member(&command.op)).map(|name| format!(" {name}"));
        let operands = if all.is_empty() { String::new() } else { format!("({})", commas(all)) };
        format!("{word}{}{operands}", name.unwrap_or_default())
    }
}

/// A name in backticks, whether or not it needs them.
pub(super) struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        escape(f, '`', self.0.encode_utf16())
    }
}

impl Names for Model {
    fn ty(&self, ty: TypeId) -> String {
        Spelt::Name(&self[ty].name).to_string()
    }

    fn constant(&self, constant: ConstId) -> String {
        format!("@{}", constant.0)
    }

    fn member(&self, op: &Op) -> Option<String> {
        let name = match *op {
            Op::Get(id) | Op::Put(id) => {
                &format!("{}.{}", self[self[id].owner].name, self[id].name)
            }
            Op::Read(id) | Op::Write(id) => &self[id].name,
            Op::Call(id) | Op::Once(id) | Op::Spawn(id) => &self[id].name,
            Op::Dispatch(id) => &self[id].name,
            Op::Mark(id, None) => &self[id].name,
            Op::Mark(id, Some(test)) => {
                let predicate = Spelt::Name(&self[id].name);
                return Some(format!("{predicate} if {}", Spelt::Name(&self[test].name)));
            }
            _ => return None,
        };
        Some(Spelt::Name(name).to_string())
    }
}

impl Display for Model {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let procedure = |id: ProcId| Spelt::Name(&self[id].name);
        writeln!(f, "bir {VERSION}\n\nstart {}", procedure(self.start))?;
        self.properties
            .iter()
            .try_for_each(|name| writeln!(f, "property {}", Spelt::Name(name)))?;
        for predicate in &self.predicates {
            let test = predicate.test.map(|id| format!(" = {}", procedure(id)));
            writeln!(f, "predicate {}{}", Spelt::Name(&predicate.name), test.unwrap_or_default())?;
        }
        self.temporals.iter().try_for_each(|temporal| self.write_temporal(f, temporal))?;
        self.only.iter().try_for_each(|name| writeln!(f, "only {}", Spelt::Name(name)))?;
        for &(trap, id) in &self.traps {
            writeln!(f, "trap {} {}", trap.word(), procedure(id))?;
        }
        writeln!(f)?;
        (0..self.types.len()).try_for_each(|at| self.write_type(f, TypeId::at(at)))?;
        writeln!(f)?;
        for global in &self.globals {
            let initial = global.initial.map(|value| format!(" = {}", literal(value, self)));
            let attributes = words([
                ("volatile", global.is_volatile),
                ("synthetic", global.is_synthetic && !implied::is_synthetic(&global.name)),
                ("library", global.is_library && !implied::is_library(&global.name)),
            ]);
            let (name, ty) = (Spelt::Name(&global.name), global.scalar.word());
            writeln!(f, "global {name}: {ty}{attributes}{}", initial.unwrap_or_default())?;
        }
        for (at, constant) in self.constants.iter().enumerate() {
            let mutable = if constant.is_mutable { " mutable" } else { "" };
            let (ty, content) = (self.ty(constant.ty), self.content(constant));
            writeln!(f, "const @{at}{mutable} = {ty} {content}")?;
        }
        writeln!(f)?;
        for method in &self.methods {
            writeln!(f, "method {}", Spelt::Name(&method.name))?;
            for &(ty, id) in &method.cases {
                writeln!(f, "  on {} -> {}", self.ty(ty), procedure(id))?;
            }
        }
        for declared in &self.procedures {
            let file = declared.file.as_ref().map(|file| format!(" in {}", Spelt::Text(file)));
            let Procedure { name, code, is_atomic, is_pure, is_apart, order, .. } = declared;
            let attributes = words([
                ("atomic", *is_atomic),
                ("pure", *is_pure && !is_atomic),
                ("apart", *is_apart && !is_atomic && !is_pure),
                ("trusted", declared.is_trusted),
                (order.map_or("", Order::word), order.is_some()),
                ("constructor", declared.is_constructor && !implied::is_constructor(name)),
                ("receiver", declared.has_receiver && !implied::has_receiver(code)),
                ("folded", declared.is_folded),
                ("anonymous", declared.is_anonymous),
                (declared.locking.map_or("", Locking::word), declared.locking.is_some()),
            ]);
            write!(f, "\nproc {}", Spelt::Name(name))?;
            write_code(f, code, &(attributes + &file.unwrap_or_default()), self)?;
        }
        writeln!(f, "\nend")
    }
}

/// The attributes that are present, each after a space.
fn words<const N: usize>(attributes: [(&str, bool); N]) -> String {
    let present = attributes.iter().filter(|(_, is_present)| *is_present);
    present.flat_map(|(word, _)| [" ", word]).collect()
}

impl Model {
    fn write_type(&self, f: &mut Formatter, id: TypeId) -> fmt::Result {
        let declared = &self[id];
        let clause = |word, items: Vec<String>| match items.is_empty() {
            true => String::new(),
            false => format!(" {word} {}", items.join(", ")),
        };
        let types = |word, all: &[TypeId]| clause(word, all.iter().map(|&t| self.ty(t)).collect());
        match declared.shape {
            Shape::Record { base } => {
                write!(f, "record {}{}", self.ty(id), types("extends", base.as_slice()))
            }
            Shape::Array { element, bound } => {
                let bound = types("to", bound.as_slice());
                write!(f, "array {} of {}{bound}", self.ty(id), element.word())
            }
        }?;
        let tag = clause("tag", declared.tag.iter().map(|&tag| self.constant(tag)).collect());
        let labels =
            clause("label", declared.labels.iter().map(|l| Spelt::Text(l).to_string()).collect());
        writeln!(f, "{}{tag}{labels}", types("is", &declared.supers))?;
        self.fields.iter().filter(|field| field.owner == id).try_for_each(|field| {
            let attributes = words([
                ("volatile", field.is_volatile),
                ("shown", field.is_shown),
                ("synthetic", field.is_synthetic && !implied::is_synthetic(&field.name)),
            ]);
            writeln!(f, "  field {}: {}{attributes}", Spelt::Name(&field.name), field.scalar.word())
        })
    }

    fn content(&self, constant: &Constant) -> String {
        match &constant.content {
            Content::Fields(all) => {
                let fields = all.iter().map(|&(field, value)| {
                    let name = self.member(&Op::Get(field)).unwrap_or_default();
                    format!("{name} = {}", literal(value, self))
                });
                format!("{{{}}}", commas(fields))
            }
            Content::Elements(all) => {
                let is_text = self[constant.ty].element() == Some(Scalar::Char);
                let unit = |value: &Operand| match *value {
                    Operand::Int(unit) => u16::try_from(unit).ok(),
                    _ => None,
                };
                match all.iter().map(unit).collect::<Option<Vec<_>>>().filter(|_| is_text) {
                    Some(units) => Spelt::Units(&units).to_string(),
                    None => format!("[{}]", commas(all.iter().map(|&value| literal(value, self)))),
                }
            }
        }
    }
}
