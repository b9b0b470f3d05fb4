//! `basl.toml`: a job's inputs and flags, for a `verify` or an `extract` that is given no input.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use clap::parser::ValueSource;
use toml::de::{DeTable, DeValue};

use super::arguments::Arguments;
use crate::base::diagnostic::{Code, Diagnostic, quoted, refuse_stray_bytes};
use crate::base::files;
use crate::base::source::{Sources, Span};

const NAME: &str = "basl.toml";
/// The keys that are no flags, and those whose values are paths.
const POSITIONAL: [&str; 2] = ["inputs", "arguments"];
const PATHS: [&str; 7] =
    ["inputs", "prop", "classpath", "include", "save-trace", "replay", "report"];

/// The nearest, in this folder or above.
fn find() -> Result<PathBuf, Diagnostic> {
    let depth = std::env::current_dir().map_or(1, |folder| folder.ancestors().count());
    let mut candidates = (0..depth).map(|up| PathBuf::from("../".repeat(up)).join(NAME));
    candidates.find(|candidate| candidate.is_file()).ok_or_else(|| {
        Diagnostic::new(Code::Usage, format!("no input is given, and there is no `{NAME}` here or above"))
            .help(format!("name a program, as in `basl verify Main.java`, or write `inputs = [\"src\"]` in `{NAME}`"))
    })
}

/// As the command line spells them. `None` is a switch that is on.
fn values(value: &DeValue) -> Option<Vec<Option<String>>> {
    Some(match value {
        DeValue::String(text) => vec![Some(text.to_string())],
        DeValue::Integer(integer) => {
            vec![Some(i128::from_str_radix(integer.as_str(), integer.radix()).ok()?.to_string())]
        }
        DeValue::Float(float) => vec![Some(float.as_str().to_owned())],
        DeValue::Boolean(is_on) => is_on.then_some(None).into_iter().collect(),
        DeValue::Array(all) => {
            let elements = all.iter().map(|element| values(element.get_ref()));
            elements.collect::<Option<Vec<_>>>()?.concat()
        }
        DeValue::Datetime(_) | DeValue::Table(_) => return None,
    })
}

/// The word of the command line for one of a key's values. A path is relative to `folder`.
fn word(key: &str, value: Option<String>, folder: &Path) -> OsString {
    let resolve = |path| folder.join(path).display().to_string();
    let value = if PATHS.contains(&key) { value.map(resolve) } else { value };
    OsString::from(match (key, value) {
        ("inputs", Some(path)) if path.starts_with('-') => format!("./{path}"),
        ("inputs" | "arguments", value) => value.unwrap_or("true".to_owned()),
        (_, Some(value)) => format!("--{key}={value}"),
        (_, None) => format!("--{key}"),
    })
}

fn flags<'a>(basl: &'a clap::Command, name: &str) -> impl Iterator<Item = &'a clap::Arg> {
    basl.find_subcommand(name).into_iter().flat_map(clap::Command::get_arguments)
}

fn key_of(arg: &clap::Arg) -> Option<&str> {
    arg.get_long().filter(|flag| !["project", "format", "help"].contains(flag))
}

/// What a project file would say for this command line, with each value as it was spelt.
pub(super) fn entries(words: &[OsString]) -> serde_json::Map<String, serde_json::Value> {
    let basl = Arguments::command();
    let matches = basl.clone().get_matches_from(words);
    let (name, given) = matches.subcommand().expect("it has been parsed");
    let entry = |arg: &clap::Arg| {
        let id = arg.get_id().as_str();
        let key = match id {
            "files" => "inputs",
            "arguments" => id,
            _ => key_of(arg)?,
        };
        given.value_source(id).filter(|&source| source == ValueSource::CommandLine)?;
        let mut all = given.get_raw(id)?.map(|value| value.to_string_lossy());
        let value = match arg.get_action() {
            clap::ArgAction::SetTrue => true.into(),
            clap::ArgAction::Append => all.collect(),
            _ => all.next()?.into(),
        };
        Some((key.to_owned(), value))
    };
    flags(&basl, name).filter_map(entry).collect()
}

/// The command line with the project's words put in. What it gives itself takes their place.
pub(super) fn expand(
    words: &[OsString],
    chosen: Option<&Path>,
    sources: &mut Sources,
) -> Result<Vec<OsString>, Diagnostic> {
    let path = chosen.map_or_else(find, |chosen| Ok(chosen.to_owned()))?;
    let file = sources.add(files::read_source(&path)?);
    let table = DeTable::parse(sources.get(file).text()).map_err(|error| {
        let place = Span::new(file, error.span().unwrap_or(0..0));
        let stray = refuse_stray_bytes(sources, file, [sources.line(place).range()]).err();
        stray.unwrap_or_else(|| {
            Diagnostic::new(Code::Syntax, error.message())
                .at(place, "here")
                .help("each line is `KEY = VALUE`, with texts in double quotes")
        })
    })?;
    let basl = Arguments::command();
    let matches = basl.clone().get_matches_from(words);
    let (name, given) = matches.subcommand().expect("it has been parsed");
    let is_given = |id: &str| given.value_source(id) == Some(ValueSource::CommandLine);
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for (key, value) in table.get_ref() {
        let (span, key) = (Span::new(file, key.span()), &**key.get_ref());
        let known = || flags(&basl, "verify").filter_map(key_of).chain(POSITIONAL);
        if !known().any(|known| known == key) {
            let error =
                Diagnostic::new(Code::UnknownName, format!("there is no key {}", quoted(key)));
            let help = "a key is `inputs`, `arguments`, or a flag of `verify` without its dashes";
            return Err(error.at(span, "not known").suggest(key, known(), help));
        }
        let refusal = |cause: &str| {
            Diagnostic::new(Code::Usage, format!("{} cannot have this value: {cause}", quoted(key)))
                .at(Span::new(file, value.span()), "here")
                .help("`basl verify --help` says what each flag takes")
        };
        let written = match value.get_ref() {
            DeValue::Array(items) => items.iter().map(|item| item.span()).collect(),
            _ => vec![value.span()],
        };
        refuse_stray_bytes(sources, file, written)?;
        let all = values(value.get_ref())
            .ok_or_else(|| refusal("it is no text, number, switch or list"))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let spelt: Vec<_> = all.into_iter().map(|value| word(key, value, folder)).collect();
        match key {
            "inputs" if !is_given("files") => before.extend(spelt),
            "arguments" if !is_given("arguments") => after = spelt,
            "inputs" | "arguments" => {}
            _ => {
                let alone = ["basl", "verify"].map(OsString::from).into_iter().chain(spelt.clone());
                let parsed = basl.clone().try_get_matches_from(alone);
                parsed.map_err(|error| refusal(&super::cause(&error)))?;
                let flag = flags(&basl, name).find(|arg| key_of(arg) == Some(key));
                if flag.is_some_and(|flag| !is_given(flag.get_id().as_str())) {
                    before.extend(spelt);
                }
            }
        }
    }
    let inputs = table.get_ref().get("inputs").and_then(|inputs| values(inputs.get_ref()));
    if !is_given("files") && inputs.is_none_or(|inputs| inputs.is_empty()) {
        let error =
            Diagnostic::new(Code::MissingPart, format!("{} names no input", files::named(&path)));
        return Err(error.about(&path).help("add `inputs = [\"Main.java\"]`"));
    }
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    let dashes = (end == words.len() && !after.is_empty()).then(|| "--".into());
    Ok([&words[..end], &before, &words[end..], dashes.as_slice(), &after].concat())
}
