//! Reads the header of a block, such as `narrow not < lt`.

use super::Outline;
use crate::base::diagnostic::{Code, Diagnostic, count, list, quoted};
use crate::domain::{Operation, Role};
use crate::logic::concrete::Type;
use crate::syntax::domain as syntax;

pub(super) const LATTICE: [(&str, Role); 8] = [
    ("contains", Role::Contains),
    ("abstract", Role::Abstract),
    ("top", Role::Top),
    ("join", Role::Join),
    ("meet", Role::Meet),
    ("order", Role::Order),
    ("widen", Role::Widen),
    ("rank", Role::Rank),
];
const ON_OPERATIONS: [&str; 4] = ["operator", "test", "narrow", "backward"];

pub(crate) fn lattice_blocks<'a>() -> impl Iterator<Item = &'a str> {
    LATTICE.into_iter().map(|(name, _)| name as &str)
}

/// What the header of a block in any domain can begin with.
pub(crate) fn block_keywords<'a>() -> impl Iterator<Item = &'a str> {
    lattice_blocks().chain(ON_OPERATIONS)
}

/// The name and the role that a header gives its block. `None` for a `reduce with`, which is for products.
pub(super) fn role_of(
    block: &syntax::Block,
    outline: &Outline,
    operations: &[Operation],
) -> Result<Option<(String, Role)>, Diagnostic> {
    let (keyword, words) =
        (&*block.keyword.text, Vec::from_iter(block.words.iter().map(|word| &*word.text)));
    let refuse = |code, message: String, help: String| {
        Err(Diagnostic::new(code, message).at(block.header, "in this header").help(help))
    };
    let factors = outline.domain.factors.len();
    let (outcome, name) = match (keyword, &words[..], block.symbol) {
        ("reduce", ["with", _], None) => return Ok(None),
        ("reduce", [], None) if factors > 0 => {
            return Ok(Some(("reduce".to_owned(), Role::Reduce((0..factors).collect()))));
        }
        ("reduce", ..) => {
            let help =
                "write `reduce with OTHER (a, b)` in a factor, or `reduce (a, b)` in a product";
            return refuse(
                Code::Syntax,
                "this is no reduction of a product".to_owned(),
                help.to_owned(),
            );
        }
        ("convert", ..) if block.claims_best => {
            let message = "a conversion cannot be declared `best`".to_owned();
            return refuse(
                Code::Syntax,
                message,
                "write `convert to OTHER (a)`; `basl table` shows its precision".to_owned(),
            );
        }
        ("narrow", ["not", name], _) => (false, Some(*name)),
        ("narrow", ["not"], Some(_)) => (false, None),
        (_, [] | [_], _) if ON_OPERATIONS.contains(&keyword) => (true, words.first().copied()),
        _ => {
            if let Some((name, role)) = LATTICE.into_iter().find(|(name, _)| *name == keyword) {
                return match (&words[..], block.symbol) {
                    ([], None) => Ok(Some((name.to_owned(), role))),
                    _ => refuse(
                        Code::Syntax,
                        format!("`{name}` has no name or symbol"),
                        format!("write only `{name}` before the parameters"),
                    ),
                };
            }
            let known = block_keywords;
            let error = Diagnostic::new(
                Code::Syntax,
                format!("a domain has no such member as this {}", quoted(keyword)),
            );
            let help = format!(
                "its blocks begin with {}",
                known().map(quoted).collect::<Vec<_>>().join(", ")
            );
            return Err(error.at(block.header, "unknown").suggest(
                keyword,
                known().filter(|other| *other != keyword),
                help,
            ));
        }
    };
    let arity = block.parameters.len().saturating_sub(usize::from(keyword == "backward"));
    let operation = operation_of(block, name, arity, outline.ty, operations)?;
    let role = match (keyword, operation.is_test) {
        ("operator", false) | ("test", true) => Role::Transfer(operation.clone()),
        ("narrow", true) => Role::Narrow(operation.clone(), outcome),
        ("backward", false) => Role::Backward(operation.clone()),
        (_, is_test) => {
            let (kind, keywords) = if is_test {
                ("a test", "`test` or `narrow`")
            } else {
                ("an operator", "`operator` or `backward`")
            };
            return refuse(
                Code::NoSuchOperation,
                format!("{} is {kind}", quoted(&operation.name)),
                format!("start the block with {keywords}"),
            );
        }
    };
    Ok(Some((role.name_for(&operation.name), role)))
}

/// As in an abstraction, the symbol decides. Only `-` needs its name or its number of operands too.
fn operation_of<'o>(
    block: &syntax::Block,
    name: Option<&str>,
    arity: usize,
    ty: Type,
    operations: &'o [Operation],
) -> Result<&'o Operation, Diagnostic> {
    let named = operations.iter().find(|operation| Some(&*operation.name) == name);
    let error = |message: String| {
        Diagnostic::new(Code::NoSuchOperation, message).at(block.header, "in this header")
    };
    let Some(symbol) = block.symbol.map(|symbol| symbol.text) else {
        let name = name.unwrap_or_default();
        let help = "give a symbol and a name, like `operator + add`, \
            or define it with `operation NAME(x, y) = ...;`";
        let known = operations.iter().map(|operation| &*operation.name);
        return named.ok_or_else(|| {
            error(format!("there is no operation {}", quoted(name))).suggest(name, known, help)
        });
    };
    let spelt: Vec<_> = operations
        .iter()
        .filter(|operation| operation.op.is_some_and(|op| op.symbol(ty) == symbol))
        .collect();
    match (named, spelt.first()) {
        (_, None) => {
            let symbols = indexmap::IndexSet::<_>::from_iter(
                operations.iter().filter_map(|operation| Some(operation.op?.symbol(ty))),
            );
            let help = format!(
                "remove the block; the operations of `{ty}` are {}",
                Vec::from_iter(symbols).join(" ")
            );
            Err(error(format!("`{ty}` has no operation `{symbol}`")).help(help))
        }
        (Some(named), _) if spelt.contains(&named) => Ok(named),
        (Some(named), _) => {
            let names = list(spelt.iter().map(|operation| quoted(&operation.name)), "or");
            let help = format!(
                "name it {names}, or remove the symbol; it takes {}",
                count(named.arity, "operand")
            );
            Err(error(format!("{} is not the name of `{symbol}`", quoted(&named.name))).help(help))
        }
        (None, Some(first)) => {
            Ok(spelt.iter().find(|operation| operation.arity == arity).unwrap_or(first))
        }
    }
}
