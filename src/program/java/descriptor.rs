//! Descriptors and names, as class files spell them.

use crate::program::bir::Scalar;

pub(super) const OBJECT: &str = "java/lang/Object";
pub(super) const ANY: &str = "Ljava/lang/Object;";
pub(super) const STRING: &str = "java/lang/String";

/// Each primitive type's descriptor, scalar and box.
const PRIMITIVES: [(&str, Scalar, &str); 8] = [
    ("Z", Scalar::Boolean, "java/lang/Boolean"),
    ("B", Scalar::Byte, "java/lang/Byte"),
    ("C", Scalar::Char, "java/lang/Character"),
    ("S", Scalar::Short, "java/lang/Short"),
    ("I", Scalar::Int, "java/lang/Integer"),
    ("J", Scalar::Long, "java/lang/Long"),
    ("F", Scalar::Float, "java/lang/Float"),
    ("D", Scalar::Double, "java/lang/Double"),
];

pub(super) fn scalar(descriptor: &str) -> Scalar {
    let found = PRIMITIVES.iter().find(|&&(letter, ..)| letter == descriptor);
    found.map_or(Scalar::Ref, |&(_, scalar, _)| scalar)
}

pub(super) fn result(descriptor: &str) -> Option<Scalar> {
    (descriptor != "V").then(|| scalar(descriptor))
}

pub(super) fn box_of(primitive: &str) -> Option<&'static str> {
    PRIMITIVES.iter().find(|&&(letter, ..)| letter == primitive).map(|&(_, _, boxed)| boxed)
}

pub(super) fn primitive_in(class: &str) -> Option<&'static str> {
    PRIMITIVES.iter().find(|&&(_, _, boxed)| boxed == class).map(|&(letter, ..)| letter)
}

/// A method's parameters and result. The parser has checked the descriptor.
pub(super) fn split(descriptor: &str) -> (Vec<&str>, &str) {
    let (mut rest, mut parameters) = (descriptor.get(1..).unwrap_or_default(), Vec::new());
    while !rest.is_empty() && !rest.starts_with(')') {
        let element = rest.trim_start_matches('[');
        let length =
            if element.starts_with('L') { element.find(';').map(|at| at + 1) } else { Some(1) };
        let end = length.map(|length| rest.len() - element.len() + length);
        let Some((parameter, after)) = end.and_then(|end| rest.split_at_checked(end)) else {
            break;
        };
        parameters.push(parameter);
        rest = after;
    }
    (parameters, rest.get(1..).unwrap_or("V"))
}

/// The descriptor of a method's result.
pub(super) fn returned(descriptor: &str) -> &str {
    let (_, result) = split(descriptor);
    result
}

pub(super) fn parameters(descriptor: &str) -> Vec<&str> {
    let (parameters, _) = split(descriptor);
    parameters
}

/// The name of a reference type: a class's own, or an array's descriptor.
pub(super) fn class_of(descriptor: &str) -> &str {
    descriptor.strip_prefix('L').and_then(|rest| rest.strip_suffix(';')).unwrap_or(descriptor)
}

pub(super) fn of_class(name: &str) -> String {
    if name.starts_with('[') { name.to_owned() } else { format!("L{name};") }
}

pub(super) fn package(class: &str) -> &str {
    class.rsplit_once('/').map_or("", |(package, _)| package)
}

/// A class or an array as Java source would name it, but for the `$` of nested classes.
pub(super) fn dotted(name: &str) -> String {
    match name.strip_prefix('[') {
        Some(element) => format!("{}[]", spelt(element)),
        None => name.replace('/', "."),
    }
}

/// A class as Java source would name it.
pub(super) fn as_written(class: &str) -> String {
    class.replace(['/', '$'], ".")
}

/// For the method that holds a lambda's body, the one in which the lambda is written.
pub(super) fn enclosing_method(name: &str) -> Option<&str> {
    name.strip_prefix("lambda$")?.rsplit_once('$').map(|(enclosing, _)| enclosing)
}

pub(super) fn spelt(descriptor: &str) -> String {
    match result(descriptor) {
        None => "void".to_owned(),
        Some(Scalar::Ref) => dotted(class_of(descriptor)),
        Some(primitive) => primitive.word().to_owned(),
    }
}

/// `a.B.name(int, java.lang.String)`.
pub(super) fn signature(class: &str, name: &str, descriptor: &str) -> String {
    let parameters: Vec<_> = parameters(descriptor).into_iter().map(spelt).collect();
    format!("{}.{name}({})", dotted(class), parameters.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splitting_undoes_joining() {
        let types = ["I", "[[J", "La/B$C;", "[LL;"];
        for (first, second) in types.iter().flat_map(|&first| types.map(|second| (first, second))) {
            assert_eq!(split(&format!("({first}{second}){first}")), (vec![first, second], first));
        }
        assert_eq!(split("()V"), (vec![], "V"));
    }

    #[test]
    fn a_signature_reads_as_in_source() {
        assert_eq!(signature("a/B$C", "run", "(Z[[La/D;)V"), "a.B$C.run(boolean, a.D[][])");
    }
}
