//! The sources of the arguments of JUnit 5's parameterised tests.

use super::annotations::{Annotation, Annotations, Value, simple};
use super::lineage::{Lineage, plain_call};
use super::{Call, Understood, csv, refused};
use crate::program::bir::Operand;
use crate::program::java::descriptor::{STRING, class_of, parameters};
use crate::program::java::{FieldRef, Flags, Loader, MethodRef};

const PACKAGE: &str = "org/junit/jupiter/params/provider/";

#[derive(Clone)]
pub(super) enum Row {
    Written(Vec<Argument>),
    /// A method that gives any number of rows.
    Factory(Call),
}

#[derive(Clone)]
pub(super) enum Argument {
    Null,
    /// With the descriptor of its type.
    Primitive(&'static str, Operand),
    Text(String),
    /// By its descriptor.
    Class(String),
    Constant {
        class: String,
        name: String,
    },
    /// An empty array, by its descriptor.
    Array(String),
    /// An empty collection, by the simple name of its interface.
    Empty(String),
}

pub(super) fn rows(
    loader: &Loader,
    lineage: &Lineage,
    test: &MethodRef,
    annotations: &Annotations,
) -> Understood<Vec<Row>> {
    let first = parameters(&test.descriptor).first().copied().unwrap_or_default();
    let (mut rows, single) = (Vec::new(), |argument| Row::Written(vec![argument]));
    for source in annotations.iter() {
        match source.class.strip_prefix(PACKAGE) {
            Some("ValueSource") => {
                let mut kinds = source.elements.iter().filter(|(_, values)| !values.is_empty());
                let (Some((_, values)), None) = (kinds.next(), kinds.next()) else {
                    return Err(refused("a `@ValueSource` without exactly one kind of values"));
                };
                rows.extend(values.iter().filter_map(literal).map(single));
            }
            Some("NullSource") if first.is_empty() => {
                return Err(refused("`@NullSource` without a parameter"));
            }
            Some("NullSource") => rows.push(single(Argument::Null)),
            Some("EmptySource") => rows.push(single(empty(first)?)),
            Some("NullAndEmptySource") => rows.extend([Argument::Null, empty(first)?].map(single)),
            Some("EnumSource") => {
                rows.extend(constants(loader, source, first)?.into_iter().map(single))
            }
            Some("CsvSource") => rows.extend(csv::rows(source)?.into_iter().map(Row::Written)),
            Some("MethodSource") => {
                let mut names = Vec::from_iter(source.texts("value"));
                names.extend(names.is_empty().then_some(""));
                for name in names {
                    let name = if name.is_empty() { &test.name } else { name };
                    rows.push(Row::Factory(factory(loader, lineage, name)?));
                }
            }
            _ => {}
        }
    }
    if rows.is_empty() {
        Err("a parameterised test without arguments".to_owned())
    } else {
        Ok(rows)
    }
}

fn literal(value: &Value) -> Option<Argument> {
    match value {
        &Value::Primitive(descriptor, operand) => Some(Argument::Primitive(descriptor, operand)),
        Value::Text(text) => Some(Argument::Text(text.clone())),
        Value::Class(descriptor) => Some(Argument::Class(descriptor.clone())),
        Value::Constant(_) | Value::Annotation(_) => None,
    }
}

fn empty(descriptor: &str) -> Understood<Argument> {
    match class_of(descriptor) {
        STRING => Ok(Argument::Text(String::new())),
        _ if descriptor.starts_with('[') => Ok(Argument::Array(descriptor.to_owned())),
        class @ ("java/util/List" | "java/util/Set" | "java/util/Map") => {
            Ok(Argument::Empty(simple(class).to_owned()))
        }
        _ => Err("`@EmptySource` for this type".to_owned()),
    }
}

fn constants(loader: &Loader, source: &Annotation, parameter: &str) -> Understood<Vec<Argument>> {
    source.has_only(&["value", "names", "mode"])?;
    let excludes = match source.text("mode") {
        None | Some("INCLUDE") => false,
        Some("EXCLUDE") => true,
        Some(mode) => return Err(format!("`{mode}` in `@EnumSource`")),
    };
    let class = loader.find(class_of(source.text("value").unwrap_or(parameter)));
    let class = class.ok().flatten().filter(|class| Flags(class.modifiers()).has(Flags::ENUM));
    let class = class.ok_or("an `@EnumSource` whose enum cannot be found")?;
    let names = Vec::from_iter(source.texts("names"));
    let all = || FieldRef::all(&class).filter(|field| field.flags.has(Flags::ENUM));
    if all().filter(|field| names.contains(&&*field.name)).count() != names.len() {
        return Err(refused("an unknown or repeated name in `@EnumSource`"));
    }
    let chosen =
        all().filter(|field| names.is_empty() || names.contains(&&*field.name) != excludes);
    Ok(chosen
        .map(|field| Argument::Constant {
            class: class.name.to_string(),
            name: field.name.to_string(),
        })
        .collect())
}

/// `name` may begin with a class and `#`.
fn factory(loader: &Loader, lineage: &Lineage, name: &str) -> Understood<Call> {
    let lacking = || format!("the factory method `{name}`, which cannot be found");
    let (class, method) =
        name.trim_end_matches("()").split_once('#').unwrap_or(("", name.trim_end_matches("()")));
    let other = (!class.is_empty()).then(|| {
        let class = loader.find(&class.replace('.', "/")).ok().flatten();
        class.and_then(|class| Lineage::of(loader, class).ok()).ok_or_else(lacking)
    });
    let other = other.transpose()?;
    let is_meant = |found: &MethodRef| {
        *found.name == *method
            && found.descriptor.starts_with("()")
            && !found.descriptor.ends_with('V')
            && (found.is_static() || other.is_none())
    };
    plain_call(
        other.as_ref().unwrap_or(lineage).methods(is_meant).concat().first().ok_or_else(lacking)?,
    )
}
