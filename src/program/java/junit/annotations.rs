//! The annotations of a class, a field or a method, with those that they are composed of.

use cafebabe::attributes::{AnnotationElementValue, AttributeData};

use super::Understood;
use crate::program::bir::Operand;
use crate::program::java::class_file::Part;
use crate::program::java::descriptor::class_of;
use crate::program::java::{Class, Loader};

#[derive(Clone, PartialEq)]
pub(super) enum Value {
    /// With the descriptor of its type.
    Primitive(&'static str, Operand),
    Text(String),
    /// The name of an enum's constant.
    Constant(String),
    /// The descriptor of a class.
    Class(String),
    Annotation(Annotation),
}

#[derive(Clone, PartialEq)]
pub(super) struct Annotation {
    pub class: String,
    /// A single value counts as an array of one.
    pub elements: Vec<(String, Vec<Value>)>,
}

#[derive(Clone, Default)]
pub(super) struct Annotations(Vec<Annotation>);

fn values(value: &AnnotationElementValue) -> Vec<Value> {
    use AnnotationElementValue::*;
    vec![match *value {
        BooleanConstant(bit) => Value::Primitive("Z", Operand::Int(bit)),
        ByteConstant(number) => Value::Primitive("B", Operand::Int(number)),
        CharConstant(unit) => Value::Primitive("C", Operand::Int(unit)),
        ShortConstant(number) => Value::Primitive("S", Operand::Int(number)),
        IntConstant(number) => Value::Primitive("I", Operand::Int(number)),
        LongConstant(number) => Value::Primitive("J", Operand::Long(number)),
        FloatConstant(number) => Value::Primitive("F", Operand::Float(number.to_bits())),
        DoubleConstant(number) => Value::Primitive("D", Operand::Double(number.to_bits())),
        StringConstant(ref text) => Value::Text(text.to_string()),
        EnumConstant { ref const_name, .. } => Value::Constant(const_name.to_string()),
        ClassLiteral { ref class_name } => Value::Class(class_name.to_string()),
        AnnotationValue(ref inner) => Value::Annotation(Annotation::new(inner)),
        ArrayValue(ref all) => return all.iter().flat_map(values).collect(),
    }]
}

impl Annotation {
    fn new(parsed: &cafebabe::attributes::Annotation) -> Self {
        let elements = parsed
            .elements
            .iter()
            .map(|element| (element.name.to_string(), values(&element.value)));
        Self {
            class: class_of(&parsed.type_descriptor.to_string()).to_owned(),
            elements: elements.collect(),
        }
    }

    /// As it is written in a source.
    pub fn title(&self) -> String {
        let subject = self.values("value").iter().find_map(|value| match value {
            Value::Class(descriptor) => Some(format!("({}.class)", simple(class_of(descriptor)))),
            _ => None,
        });
        format!("`@{}{}`", simple(&self.class), subject.unwrap_or_default())
    }

    /// There are none if the element has its default.
    pub fn values(&self, element: &str) -> &[Value] {
        self.elements.iter().find(|(name, _)| name == element).map_or(&[], |(_, values)| values)
    }

    /// An element's strings, names of constants or descriptors of classes.
    pub fn texts(&self, element: &str) -> impl Iterator<Item = &str> {
        self.values(element).iter().filter_map(|value| match value {
            Value::Text(text) | Value::Constant(text) | Value::Class(text) => Some(&**text),
            Value::Primitive(..) | Value::Annotation(_) => None,
        })
    }

    pub fn text(&self, element: &str) -> Option<&str> {
        self.texts(element).next()
    }

    pub fn number(&self, element: &str) -> Option<i64> {
        match *self.values(element).first()? {
            Value::Primitive(_, Operand::Int(number)) => Some(number.into()),
            Value::Primitive(_, Operand::Long(number)) => Some(number),
            _ => None,
        }
    }

    /// Refuses any other element, which a later JUnit may have.
    pub fn has_only(&self, known: &[&str]) -> Understood<()> {
        match self.elements.iter().find(|(name, _)| !known.contains(&&**name)) {
            Some((name, _)) => Err(format!("`{name}` in {}", self.title())),
            None => Ok(()),
        }
    }
}

pub(super) fn simple(class: &str) -> &str {
    class.rsplit(['/', '$']).next().unwrap_or(class)
}

impl Annotations {
    pub fn written(class: &Class, part: Part) -> Self {
        match class.attribute(part, "RuntimeVisibleAnnotations") {
            Some(AttributeData::RuntimeVisibleAnnotations(all)) => {
                Self(all.iter().map(Annotation::new).collect())
            }
            _ => Self::default(),
        }
    }

    /// Those of all of a method's parameters.
    pub fn of_parameters(class: &Class, method: usize) -> Self {
        match class.attribute(Part::Method(method), "RuntimeVisibleParameterAnnotations") {
            Some(AttributeData::RuntimeVisibleParameterAnnotations(all)) => Self(
                all.iter()
                    .flat_map(|parameter| &parameter.annotations)
                    .map(Annotation::new)
                    .collect(),
            ),
            _ => Self::default(),
        }
    }

    /// With the annotations of those that are not JUnit's own, and with what a container of
    /// repeated ones holds, as JUnit 5 reads them.
    pub fn composed(mut self, loader: &Loader) -> Self {
        let mut next = 0;
        while let Some(annotation) = self.0.get(next) {
            let mut parts = Vec::new();
            if !["org/junit/", "java/"].iter().any(|package| annotation.class.starts_with(package))
                && let Ok(Some(class)) = loader.find(&annotation.class)
            {
                parts = Self::written(&class, Part::Class).0;
            }
            parts.extend(annotation.values("value").iter().filter_map(|value| match value {
                Value::Annotation(inner) => Some(inner.clone()),
                _ => None,
            }));
            parts.retain(|part| !self.0.contains(part));
            self.0.extend(parts);
            next += 1;
        }
        self
    }

    pub fn iter(&self) -> impl Iterator<Item = &Annotation> {
        self.0.iter()
    }

    pub fn get(&self, class: &str) -> Option<&Annotation> {
        self.iter().find(|annotation| annotation.class == class)
    }

    pub fn has(&self, class: &str) -> bool {
        self.get(class).is_some()
    }

    /// Refuses those of a framework, by its package, whose simple names are not `known`.
    pub fn are_among(&self, is_meant: impl Fn(&str) -> bool, known: &[&str]) -> Understood<()> {
        let is_strange = |annotation: &&Annotation| {
            is_meant(&annotation.class) && !known.contains(&simple(&annotation.class))
        };
        self.iter().find(is_strange).map_or(Ok(()), |strange| Err(strange.title()))
    }
}

impl FromIterator<Self> for Annotations {
    fn from_iter<T: IntoIterator<Item = Self>>(all: T) -> Self {
        Self(all.into_iter().flat_map(|annotations| annotations.0).collect())
    }
}
