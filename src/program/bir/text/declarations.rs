//! Parses a model. Names are gathered first, so that most may be used before they are declared.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::tokens::{self, Line, Parsed, Token};
use super::{VERSION, implied};
use crate::base::diagnostic::{Code, Diagnostic, duplicate, quoted};
use crate::base::source::{FileId, Span};
use crate::program::bir::{
    ConstId, Constant, Content, Field, FieldId, Global, GlobalId, Method, MethodId, Model, Operand,
    Part, Predicate, ProcId, Scalar, Shape, Trap, Type, TypeId, validate,
};

/// The names of one sort, in the order of their declarations.
pub(super) struct Scope {
    sort: &'static str,
    names: IndexMap<String, Span>,
}

impl Scope {
    pub fn new(sort: &'static str) -> Self {
        Self { sort, names: IndexMap::new() }
    }

    pub fn declare(&mut self, name: String, span: Span) -> Parsed<()> {
        let what = format!("the {} {}", self.sort, quoted(&name));
        self.names.insert(name, span).map_or(Ok(()), |first| Err(duplicate(&what, span, first)))
    }

    pub fn find(&self, name: &str, span: Span) -> Parsed<usize> {
        self.names.get_index_of(name).ok_or_else(|| {
            let message = format!("there is no {} {}", self.sort, quoted(name));
            let error = Diagnostic::new(Code::UnknownName, message).at(span, "not declared");
            error.suggest(name, self.names.keys().map(String::as_str), "declare it")
        })
    }

    pub fn read(&self, line: &mut Line) -> Parsed<usize> {
        let name = line.name()?;
        self.find(&name, line.last)
    }
}

pub(super) struct Parser {
    pub types: Scope,
    pub fields: Scope,
    pub globals: Scope,
    pub constants: Scope,
    pub methods: Scope,
    pub procedures: Scope,
    pub predicates: Scope,
    pub model: Model,
    pub places: FxHashMap<Part, Span>,
}

/// The words with which a declaration begins.
const HEADS: [&str; 13] = [
    "start",
    "only",
    "property",
    "predicate",
    "temporal",
    "trap",
    "record",
    "array",
    "global",
    "const",
    "method",
    "proc",
    "end",
];

pub(crate) fn parse(text: &str, file: FileId) -> Parsed<Model> {
    let version = text.lines().find(|line| line.starts_with("bir "));
    let tokens = tokens::lex(text, file);
    // A later version may have tokens that this one lacks.
    if let Some(line) = version.filter(|line| is_later(&line[4..])) {
        let start = line.as_ptr() as usize - text.as_ptr() as usize;
        let span = Span::new(file, start..start + line.len());
        return Err(Diagnostic::new(
            Code::UnknownVersion,
            "the model is of a later version of BIR",
        )
        .at(span, format!("the newest known is {VERSION}"))
        .help("use a newer basl, or extract the model again"));
    }
    let tokens = tokens?;
    let lines = tokens::lines(&tokens);
    let body = frame(&lines, Span::new(file, 0..0))?;
    let is_head = |line: &Line| {
        line.peek().is_some_and(|(_, word)| HEADS.contains(&word)) && !line.is_label()
    };
    let declarations: Vec<_> = body.chunk_by(|_, next| !is_head(next)).collect();
    let mut parser = Parser::new();
    declarations.iter().try_for_each(|lines| parser.declare(lines))?;
    let mut start = None;
    declarations.iter().try_for_each(|lines| parser.define(lines, &mut start))?;
    if start.is_none() {
        let error = Diagnostic::new(Code::MissingPart, "the model does not say where to start");
        return Err(error.at(lines[0].span, "in this model").help("add `start PROCEDURE`"));
    }
    validate(&parser.model).map_err(|(part, fault)| {
        Diagnostic::new(Code::TypeMismatch, fault)
            .at(parser.places[&part], "here")
            .help("docs/reference/bir.md gives the operands and the result of each command")
    })?;
    Ok(parser.model)
}

fn is_later(version: &str) -> bool {
    version.trim().parse::<i64>().is_ok_and(|number| number > VERSION.into())
}

/// The lines between the version and `end`, without which a cut file could pass for a model.
fn frame<'l, 'a>(lines: &'l [Line<'a>], beginning: Span) -> Parsed<&'l [Line<'a>]> {
    let mut first = lines.first().copied().ok_or_else(|| {
        Diagnostic::new(Code::MissingPart, "the file has no model")
            .at(beginning, "nothing here")
            .help("write one with `basl extract --emit bir`")
    })?;
    first.expect("bir")?;
    first.expect(&VERSION.to_string())?;
    first.finish()?;
    let mut last = lines[lines.len() - 1];
    if !last.eat("end") {
        return Err(Diagnostic::new(Code::Unterminated, "the model has no `end`")
            .at(last.span, "the file stops here")
            .help("if the file was cut short, extract it again"));
    }
    last.finish().map(|()| &lines[1..lines.len() - 1])
}

pub(super) fn scalar(line: &mut Line) -> Parsed<Scalar> {
    line.known("a type, such as `int` or `ref`", Scalar::named)
}

impl Parser {
    fn new() -> Self {
        Self {
            types: Scope::new("type"),
            fields: Scope::new("field"),
            globals: Scope::new("global"),
            constants: Scope::new("constant"),
            methods: Scope::new("method"),
            procedures: Scope::new("procedure"),
            predicates: Scope::new("predicate"),
            model: Model::default(),
            places: FxHashMap::default(),
        }
    }

    fn declare(&mut self, lines: &[Line]) -> Parsed<()> {
        let mut line = lines[0];
        let head = line.take(Token::Word);
        let scope = match head {
            Some("record" | "array") => &mut self.types,
            Some("global") => &mut self.globals,
            Some("method") => &mut self.methods,
            Some("proc") => &mut self.procedures,
            Some("predicate") => &mut self.predicates,
            Some("const") => {
                let name =
                    line.take(Token::Constant).ok_or_else(|| line.expected("`@` and a name"));
                return self.constants.declare(name?.to_owned(), line.last);
            }
            _ => return Ok(()),
        };
        let name = line.name()?;
        scope.declare(name.clone(), line.last)?;
        for mut member in lines[1..].iter().copied().filter(|_| head == Some("record")) {
            member.expect("field")?;
            self.fields.declare(format!("{name}.{}", member.name()?), member.last)?;
        }
        Ok(())
    }

    fn define(&mut self, lines: &[Line], start: &mut Option<Span>) -> Parsed<()> {
        let (mut line, mut members) = (lines[0], &lines[1..]);
        let is_head =
            |word: &str| HEADS[..HEADS.len() - 1].iter().copied().find(|head| *head == word);
        match line.known("a declaration", is_head)? {
            "start" => {
                self.model.start = ProcId::at(self.procedures.read(&mut line)?);
                if let Some(first) = start.replace(line.span) {
                    return Err(duplicate("`start`", line.span, first));
                }
            }
            "property" => {
                self.property_name(&mut line).map(|name| self.model.properties.push(name))?
            }
            "only" => {
                let name = line.name()?;
                if !self.is_property(&name) && name != "termination" {
                    let error = Diagnostic::new(Code::UnknownName, "there is no such property");
                    let error = error.at(line.span, "named here");
                    return Err(error.help("declare it before this line"));
                }
                self.model.only.push(name);
            }
            "temporal" => self.temporal(&mut line, std::mem::take(&mut members))?,
            "predicate" => {
                let name = line.name()?;
                let test = line.eat("=").then(|| self.procedures.read(&mut line)).transpose()?;
                self.model.predicates.push(Predicate { name, test: test.map(ProcId::at) });
            }
            "trap" => {
                let is_new =
                    |word: &str| Trap::named(word).filter(|&t| self.model.trap(t).is_none());
                let trap = line.known("a trap that has no procedure yet", is_new)?;
                self.model.traps.push((trap, ProcId::at(self.procedures.read(&mut line)?)));
            }
            "record" => self.record(&mut line, std::mem::take(&mut members))?,
            "array" => self.array(&mut line)?,
            "global" => self.global(&mut line)?,
            "const" => self.constant(&mut line)?,
            "method" => self.method(&mut line, std::mem::take(&mut members))?,
            _ => self.procedure(&mut line, std::mem::take(&mut members))?,
        }
        line.finish()?;
        members.first().map_or(Ok(()), |stray| Err(stray.expected("a declaration")))
    }

    fn is_property(&self, name: &str) -> bool {
        let temporals = self.model.temporals.iter().map(|temporal| &temporal.name);
        let declared = self.model.properties.iter().chain(temporals).map(String::as_str);
        declared.chain(["deadlock", "race"]).any(|property| property == name)
    }

    pub fn property_name(&self, line: &mut Line) -> Parsed<String> {
        let name = line.name()?;
        if self.is_property(&name) {
            let message = format!("there is a property {} already", quoted(&name));
            let error = Diagnostic::new(Code::Duplicate, message).at(line.last, "given again here");
            return Err(error.help("choose another name"));
        }
        Ok(name)
    }

    /// A supertype, which must come earlier so that there is no cycle.
    fn supertype(&self, line: &mut Line, must_be_record: bool) -> Parsed<TypeId> {
        let ty = self.types.read(line)?;
        let (message, help) = match self.model.types.get(ty) {
            None => ("a type must come after its supertypes", "move its declaration up"),
            Some(supertype) if must_be_record && supertype.element().is_some() => {
                ("a record can only extend a record", "name it after `is`")
            }
            Some(_) => return Ok(TypeId::at(ty)),
        };
        Err(Diagnostic::new(Code::TypeMismatch, message).at(line.last, "this one").help(help))
    }

    fn add_type(&mut self, name: String, shape: Shape, line: &mut Line) -> Parsed<()> {
        let supers = line.eat("is").then(|| line.list(|line| self.supertype(line, false)));
        let supers = supers.transpose()?.unwrap_or_default();
        let tag = line.eat("tag").then(|| self.constant_name(line)).transpose()?;
        let labels = line.eat("label").then(|| line.list(Line::text));
        let labels = labels.transpose()?.unwrap_or_default();
        self.model.types.push(Type { name, shape, supers, labels, tag });
        Ok(())
    }

    fn record(&mut self, line: &mut Line, members: &[Line]) -> Parsed<()> {
        let (name, owner) = (line.name()?, TypeId::at(self.model.types.len()));
        let base = line.eat("extends").then(|| self.supertype(line, true)).transpose()?;
        self.add_type(name, Shape::Record { base }, line)?;
        for mut line in members.iter().copied() {
            line.expect("field")?;
            let name = line.name()?;
            line.expect(":")?;
            let scalar = scalar(&mut line)?;
            let (is_volatile, is_shown) = (line.eat("volatile"), line.eat("shown"));
            let is_synthetic = line.eat("synthetic") || implied::is_synthetic(&name);
            let field = Field { owner, name, scalar, is_volatile, is_shown, is_synthetic };
            self.model.fields.push(field);
            line.finish()?;
        }
        Ok(())
    }

    fn array(&mut self, line: &mut Line) -> Parsed<()> {
        let name = line.name()?;
        line.expect("of")?;
        let element = scalar(line)?;
        let bound = (element == Scalar::Ref && line.eat("to")).then(|| self.types.read(line));
        let bound = bound.transpose()?.map(TypeId::at);
        self.add_type(name, Shape::Array { element, bound }, line)
    }

    fn global(&mut self, line: &mut Line) -> Parsed<()> {
        self.places.insert(Part::Global(GlobalId::at(self.model.globals.len())), line.span);
        let name = line.name()?;
        line.expect(":")?;
        let (scalar, is_volatile) = (scalar(line)?, line.eat("volatile"));
        let is_synthetic = line.eat("synthetic") || implied::is_synthetic(&name);
        let is_library = line.eat("library") || implied::is_library(&name);
        let initial = line.eat("=").then(|| self.literal(line)).transpose()?;
        let global = Global { name, scalar, is_volatile, initial, is_synthetic, is_library };
        self.model.globals.push(global);
        Ok(())
    }

    fn constant(&mut self, line: &mut Line) -> Parsed<()> {
        let id = self.constant_name(line)?;
        self.places.insert(Part::Constant(id), line.span);
        let is_mutable = line.eat("mutable");
        line.expect("=")?;
        let ty = TypeId::at(self.types.read(line)?);
        let content = match line.peek() {
            Some((Token::Text, _)) => Content::Elements(
                line.units()?.into_iter().map(|u| Operand::Int(u.into())).collect(),
            ),
            Some((_, "[")) => {
                Content::Elements(line.within(["[", "]"], |line| self.literal(line))?)
            }
            _ => Content::Fields(line.within(["{", "}"], |line| {
                let field = FieldId::at(self.fields.read(line)?);
                line.expect("=")?;
                Ok((field, self.literal(line)?))
            })?),
        };
        self.model.constants.push(Constant { ty, content, is_mutable });
        Ok(())
    }

    fn method(&mut self, line: &mut Line, members: &[Line]) -> Parsed<()> {
        self.places.insert(Part::Method(MethodId::at(self.model.methods.len())), line.span);
        let (mut cases, mut seen) = (Vec::new(), Scope::new("case"));
        for mut line in members.iter().copied() {
            line.expect("on")?;
            let name = line.name()?;
            let ty = TypeId::at(self.types.find(&name, line.last)?);
            seen.declare(name, line.last)?;
            line.expect("->")?;
            cases.push((ty, ProcId::at(self.procedures.read(&mut line)?)));
            line.finish()?;
        }
        self.model.methods.push(Method { name: line.name()?, cases });
        Ok(())
    }

    fn constant_name(&self, line: &mut Line) -> Parsed<ConstId> {
        let name = line.take(Token::Constant).ok_or_else(|| line.expected("a value"))?;
        self.constants.find(name, line.last).map(ConstId::at)
    }

    pub fn literal(&self, line: &mut Line) -> Parsed<Operand> {
        match line.peek() {
            Some((Token::Number, _)) => line.known("a number that fits its type", number),
            _ if line.eat("null") => Ok(Operand::Null),
            _ => self.constant_name(line).map(Operand::Constant),
        }
    }
}

fn number(text: &str) -> Option<Operand> {
    let (digits, suffix) = text.split_at(text.len() - 1);
    match (suffix, digits.strip_prefix("0x")) {
        ("L", _) => digits.parse().ok().map(Operand::Long),
        ("F", Some(bits)) => u32::from_str_radix(bits, 16).ok().map(Operand::Float),
        ("D", Some(bits)) => u64::from_str_radix(bits, 16).ok().map(Operand::Double),
        ("F", None) => digits.parse().ok().map(f32::to_bits).map(Operand::Float),
        ("D", None) => digits.parse().ok().map(f64::to_bits).map(Operand::Double),
        _ => text.parse().ok().map(Operand::Int),
    }
}
