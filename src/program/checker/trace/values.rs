//! Shows values and objects as the user would name them.

use rustc_hash::FxHashMap;

use crate::program::bir::{Field, Procedure, Scalar, TypeId};
use crate::program::checker::layout::width;
use crate::program::checker::machine::{Machine, PendingAccess};
use crate::program::checker::{Address, Place};

const LONGEST_TEXT: usize = 60;
const LONGEST_MESSAGE: usize = 2000;
/// How deep labels may refer to labels.
const DEEPEST: u32 = 4;

/// Numbers the objects of each type in the order in which they are first shown.
#[derive(Default)]
pub(super) struct Names {
    numbers: FxHashMap<u32, usize>,
    counts: FxHashMap<String, usize>,
    /// The threads that have each name.
    namesakes: FxHashMap<String, indexmap::IndexSet<u32>>,
}

pub(super) struct Accessed {
    pub name: String,
    pub scalar: Scalar,
    pub is_synthetic: bool,
}

/// A dotted name without its package and its outer types, where it has a name of its own.
pub(super) fn short(name: &str) -> &str {
    let name = name.rsplit('.').next().unwrap_or(name);
    let inner =
        name.rsplit('$').next().map(|inner| inner.trim_start_matches(|c: char| c.is_ascii_digit()));
    inner.filter(|inner| inner.starts_with(char::is_alphabetic)).unwrap_or(name)
}

/// Without the number that tells it from others of its name.
pub(super) fn plain(name: &str) -> &str {
    name.split('#').next().unwrap_or(name)
}

/// As [`short`], for the name of a member: `a.b.Outer$Type.member#2` becomes `Type.member`.
pub(super) fn short_member(name: &str) -> String {
    let name = plain(name);
    name.rsplit_once('.').map_or(name.to_owned(), |(ty, member)| format!("{}.{member}", short(ty)))
}

/// One that has no name of its own is named by where it begins.
pub(super) fn procedure_name(procedure: &Procedure) -> String {
    let line = procedure.code.commands.iter().map(|command| command.line).find(|&line| line > 0);
    match (&procedure.file, line) {
        (Some(file), Some(line)) if procedure.is_anonymous => {
            format!("lambda at {}", Place { file: file.clone(), line }.brief())
        }
        _ => short_member(&procedure.name),
    }
}

pub(super) fn text(machine: &Machine, array: u32, most: usize) -> String {
    text_of_width(machine, array, None, most)
}

/// Of an array of characters, or else of bytes with so many for each character, the lowest first.
fn text_of_width(machine: &Machine, array: u32, bytes: Option<usize>, most: usize) -> String {
    let all = machine.heap.object(array)[1..].chunks(bytes.unwrap_or(1));
    let unit = |words: &[u32]| match bytes {
        None => words[0] as u16,
        Some(_) => words.iter().rev().fold(0, |unit, &byte| unit << 8 | u16::from(byte as u8)),
    };
    let units: Vec<_> = all.clone().take(most).map(unit).collect();
    String::from_utf16_lossy(&units) + if all.len() > most { "…" } else { "" }
}

/// The type and the value of an object's field, unless it has none of that name or that is null.
fn field(machine: &Machine, object: u32, name: &str) -> Option<(Scalar, u64)> {
    let (fields, layout) = (&machine.program.model.fields, &machine.program.layout);
    let cells = &layout.forms[machine.heap.ty(object) as usize].cells;
    let at = cells.iter().map(|&at| at as usize).find(|&at| fields[at].name == name)?;
    let value = machine.heap.read(object, layout.cells[at].offset, layout.cells[at].kind);
    (value != 0 || fields[at].scalar != Scalar::Ref).then_some((fields[at].scalar, value))
}

pub(super) fn is_text(machine: &Machine, object: u32) -> bool {
    object != 0
        && machine.program.model[TypeId(machine.heap.ty(object))].element() == Some(Scalar::Char)
}

impl Names {
    pub fn value(&mut self, machine: &Machine, scalar: Scalar, value: u64) -> String {
        self.nested(machine, scalar, value, 0)
    }

    pub fn object(&mut self, machine: &Machine, object: u32) -> String {
        self.value(machine, Scalar::Ref, object.into())
    }

    fn nested(&mut self, machine: &Machine, scalar: Scalar, value: u64, depth: u32) -> String {
        match scalar {
            Scalar::Boolean => (value != 0).to_string(),
            Scalar::Char => format!("{:?}", char::from_u32(value as u32).unwrap_or('\u{fffd}')),
            Scalar::Byte | Scalar::Short | Scalar::Int => (value as i32).to_string(),
            Scalar::Long => (value as i64).to_string(),
            Scalar::Float => format!("{:?}", f32::from_bits(value as u32)),
            Scalar::Double => format!("{:?}", f64::from_bits(value)),
            Scalar::Ref if value == 0 => "null".to_owned(),
            Scalar::Ref => match self.labelled(machine, value as u32, depth) {
                Some(label) => self.told_apart(machine, value as u32, label),
                None => self.numbered(machine, value as u32),
            },
        }
    }

    fn numbered(&mut self, machine: &Machine, object: u32) -> String {
        let name = short(&machine.program.model[TypeId(machine.heap.ty(object))].name);
        let number = *self.numbers.entry(object).or_insert_with(|| {
            *self.counts.entry(name.to_owned()).and_modify(|n| *n += 1).or_insert(1)
        });
        format!("{name}#{number}")
    }

    /// Threads may share a name. All but the first get a number.
    fn told_apart(&mut self, machine: &Machine, object: u32, label: String) -> String {
        let ty = |object| TypeId(machine.heap.ty(object));
        let first = machine.threads.iter().map(|thread| thread.handle).find(|&handle| handle != 0);
        if !first.is_some_and(|handle| machine.program.model.is_subtype(ty(object), ty(handle))) {
            return label;
        }
        let (earlier, _) = self.namesakes.entry(label.clone()).or_default().insert_full(object);
        if earlier == 0 { label } else { format!("{label}#{}", earlier + 1) }
    }

    /// A text is quoted only where it stands by itself.
    fn labelled(&mut self, machine: &Machine, object: u32, depth: u32) -> Option<String> {
        let (model, ty) = (machine.program.model, TypeId(machine.heap.ty(object)));
        (depth < DEEPEST).then_some(())?;
        let mut labels = model.lineage(ty).flat_map(|ancestor| &model[ancestor].labels);
        labels.find_map(|label| {
            let mut pieces = label.split('{');
            let mut shown = pieces.next()?.to_owned();
            for piece in pieces {
                let (name, rest) = piece.split_once('}')?;
                let quoted = |array: u64, width| match depth {
                    0 => format!("{:?}", text_of_width(machine, array as u32, width, LONGEST_TEXT)),
                    _ => text_of_width(machine, array as u32, width, LONGEST_MESSAGE),
                };
                shown += &match name.split_once('/') {
                    None if name == "type" => model[ty].name.clone(),
                    None => match field(machine, object, name)? {
                        (Scalar::Ref, array) if is_text(machine, array as u32) => {
                            quoted(array, None)
                        }
                        (scalar, value) => self.nested(machine, scalar, value, depth + 1),
                    },
                    Some((bytes, is_wide)) => {
                        let is_wide =
                            field(machine, object, is_wide).is_some_and(|(_, flag)| flag != 0);
                        let (scalar, bytes) = field(machine, object, bytes)?;
                        (scalar == Scalar::Ref)
                            .then(|| quoted(bytes, Some(1 + usize::from(is_wide))))?
                    }
                };
                shown += rest;
            }
            Some(shown)
        })
    }

    /// The variable that an access concerns.
    pub fn variable(&mut self, machine: &Machine, access: PendingAccess) -> Accessed {
        self.variable_at(machine, access.address(), access.class)
    }

    pub fn variable_at(&mut self, machine: &Machine, address: Address, class: u32) -> Accessed {
        let (model, class) = (machine.program.model, class as usize);
        if let Some(&Field { ref name, scalar, is_synthetic, .. }) = model.fields.get(class) {
            let owner =
                if is_synthetic { String::new() } else { self.object(machine, address.object) };
            Accessed { name: format!("{owner}.{name}"), scalar, is_synthetic }
        } else if let Some(global) = model.globals.get(class - model.fields.len()) {
            let name = short_member(&global.name);
            Accessed { name, scalar: global.scalar, is_synthetic: global.is_synthetic }
        } else {
            let scalar =
                model[TypeId(machine.heap.ty(address.object))].element().unwrap_or(Scalar::Int);
            let index = (address.offset - 1) / width(scalar.kind());
            let name = format!("{}[{index}]", self.object(machine, address.object));
            Accessed { name, scalar, is_synthetic: false }
        }
    }
}
