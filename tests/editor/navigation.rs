//! Definitions, references, the outline and colours.

use serde_json::{Value, json};

use crate::editor::{Editor, covered, offset};
use crate::sandbox::{Sandbox, project_file, project_files};
use crate::{SAMPLES, mark, samples, semantic_tokens, start};

/// A location's file name, and its line with the name in brackets.
fn shown(location: &Value) -> String {
    let path = Editor::path(&location["uri"]);
    let text = std::fs::read_to_string(&path).unwrap();
    let [start, end] = ["start", "end"].map(|end| offset(&text, &location["range"][end]));
    let (before, after) =
        (text[..start].rsplit('\n').next().unwrap(), text[end..].split('\n').next().unwrap());
    format!(
        "{}: {}[{}]{after}",
        path.file_name().unwrap().display(),
        before.trim_start(),
        &text[start..end]
    )
}

#[test]
fn a_name_leads_to_its_declaration() {
    let sandbox = samples();
    let mut editor = start(&sandbox);
    let cases = [
        (0, "= isSm$all(p", "tokens.basl: function [isSmall](n"),
        (0, "(NIL, x) -> x$", "tokens.basl: (NIL, [x])"),
        (0, "(NIL, K$1)", "tokens.basl: TOKENS = {[K][step]"),
        (0, "(NI$L_K0", "tokens.basl: TOKENS = {/** Below zero. */ MINUS, [NIL]"),
        (0, "MINUS_N$IL", "tokens.basl: TOKENS = {K[step] for step in 0..most, [NIL]"),
        (0, "tank.le$vel", "tokens.basl: field [level]"),
        (1, "own.mo$st", "elements.basl: field floor, [most]"),
        (1, "other.mo$st", "elements.basl: field [most]"),
        (1, "= jo$in(a", "elements.basl: [join] (a, b)"),
        (1, "narrow_isL$ow", "elements.basl: operation [isLow]"),
        (2, "\"tok$ens", "tokens.basl: []function"),
        (2, "s == O$N", "lamps.spad: type Switch = {[ON]"),
        (2, "mains = O$N", "lamps.spad: enum Power {[ON]"),
        (2, "PL$ÜS)", "tokens.basl: TOKENS = {/** Below zero. */ MINUS, NIL, [PLÜS]"),
        (2, "Count(N$0)", "numbers.basl: TOKENS = {BELOW, [N][i]"),
        (2, "Ran$ge", "numbers.basl: abstraction [Range]"),
        (3, ": Si$gn", "tokens.basl: abstraction [Sign]"),
        (3, "!op$en", "doors.prop: predicate [open]"),
        (3, "accept Sh$ut", "doors.prop: start [Shut]"),
    ];
    for (sample, around, expected) in cases {
        let (name, text) = SAMPLES[sample];
        let found =
            shown(&editor.ask_at("definition", name, &mark(text, around), json!({})).unwrap());
        assert!(found.starts_with(expected), "{around}: {found}");
    }
}

#[test]
fn the_standard_library_can_be_read_but_is_not_checked_or_renamed() {
    let sandbox = Sandbox::new();
    let mut editor = start(&sandbox);
    let location = editor
        .ask_at("definition", "a.basl", "domain A extends u8 = Inter$val;", json!({}))
        .unwrap();
    let (uri, text) =
        (location["uri"].as_str().unwrap(), project_file("stdlib-abstractions/domains.basl"));
    assert_eq!(std::fs::read_to_string(Editor::path(&location["uri"])).unwrap(), text);
    let refusal =
        editor.ask_at("rename", uri, &mark(&text, "domain Inter$val"), json!({"newName": "X"}));
    assert!(refusal.unwrap_err().1.contains("standard library"));
    assert!(editor.unread.iter().all(|(_, params)| params["uri"] != uri));
}

#[test]
fn references_are_found_in_files_that_are_not_open() {
    let sandbox = samples();
    sandbox.write("other/same-name.basl", "abstraction Sign extends int = Signs;");
    let (marked, asked) =
        (mark(SAMPLES[3].1, ": Si$gn"), json!({"context": {"includeDeclaration": false}}));
    let found = start(&sandbox).ask_at("references", "doors.prop", &marked, asked).unwrap();
    let files = Vec::from_iter(
        found
            .as_array()
            .unwrap()
            .iter()
            .map(|found| shown(found).split('.').next().unwrap().to_owned()),
    );
    assert_eq!(files, ["doors", "lamps", "tokens", "tokens", "tokens"]);
    let same = start(&sandbox)
        .ask_at("documentHighlight", "lamps.spad", &mark(SAMPLES[2].1, "var l$it"), json!({}))
        .unwrap();
    assert_eq!(same.as_array().unwrap().len(), 4);
}

fn outline(symbols: &Value, text: &str) -> String {
    let entries = symbols.as_array().unwrap().iter().map(|symbol| {
        let name = symbol["name"].as_str().unwrap();
        assert_eq!(covered(text, &symbol["selectionRange"]), name);
        assert!(covered(text, &symbol["range"]).contains(name));
        symbol
            .get("children")
            .map_or(name.to_owned(), |children| format!("{name} [{}]", outline(children, text)))
    });
    Vec::from_iter(entries).join(", ")
}

#[test]
fn the_outline_has_each_definition_with_its_members() {
    let sandbox = samples();
    let mut editor = start(&sandbox);
    let expected = [
        "isSmall, uncalled, Sign [MINUS, NIL, PLÜS, flip, abstract, operator + add, sized], Steps [K, NIL, abstract], \
         Bucket, Both [operator * mul], Tank [level, fill], Wet [DRY, DAMP, abstract, fill]",
        "half, Roof [most, contains, top, higher, join, halve, isLow, operator halve, narrow isLow, \
         best operator & and, operator % rem, operator | or, convert to<M>], \
         Base [floor, most, contains, top, operator >> shr, reduce with Roof], Nibble",
        "Power [ON, OFF], Switch [ON, BROKEN], mains, lit, press, Lamp, Hand, Count, Dark, twice",
        "open, moving, unsafe, safe, closes, Valve [Shut, Flowing], Tap",
    ];
    for ((name, text), expected) in SAMPLES.into_iter().zip(expected) {
        editor.open(name, text);
        assert_eq!(
            outline(&editor.ask("documentSymbol", name, json!({})).unwrap(), text),
            expected
        );
    }
}

#[test]
fn words_are_coloured_by_what_they_mean_even_beside_an_error() {
    let sandbox = Sandbox::new();
    let mut editor = start(&sandbox);
    let cases = [
        (
            "a.basl",
            "/* 𝄞\r\n é */ abstraction test extends int = Range(0, 3);",
            "/* 𝄞:comment| é */:comment|abstraction:keyword|test:enum 1|extends:keyword|int:type|=:operator|Range:enum 2|0:number|3:number",
        ),
        (
            "a.spad",
            "process set; ) ; init set;",
            "process:keyword|set:struct 1|init:keyword|set:struct",
        ),
    ];
    for (name, text, expected) in cases {
        editor.open(name, text);
        let tokens = semantic_tokens(&mut editor, name, text).into_iter();
        let tokens = tokens.map(|(_, text, kind, modifiers)| {
            format!("{text}:{kind} {modifiers}").replace(" 0", "")
        });
        assert_eq!(Vec::from_iter(tokens).join("|"), expected);
    }
}

/// A word without a colour is one that a rename would miss.
#[test]
fn every_word_of_the_projects_own_files_is_resolved() {
    let sandbox = Sandbox::new();
    let mut editor = start(&sandbox);
    let folders = [
        "examples",
        "stdlib-abstractions",
        "tests/compiler/pass",
        "tests/compiler/run",
        "tests/editor",
        "tests/spad/warn",
    ];
    let paths = folders
        .into_iter()
        .flat_map(|folder| ["basl", "spad"].map(|extension| project_files(folder, extension)));
    let paths = Vec::from_iter(paths.flatten());
    paths.iter().for_each(|path| sandbox.write(path, project_file(path)));
    assert!(paths.len() > 30);
    // These import through a search path.
    for path in paths
        .iter()
        .filter(|path| !project_file(path).contains("import \"") || !path.starts_with("examples"))
    {
        let text = project_file(path);
        let mut rest = text.clone();
        for (start, token, ..) in semantic_tokens(&mut editor, path, &text) {
            rest.replace_range(start..start + token.len(), &" ".repeat(token.len()));
        }
        // What is left of `N_MINUS_1` or of `narrow_isLow`.
        let is_part = |word: &&str| {
            word.starts_with(|first: char| first == '_' || first.is_ascii_digit())
                || word.ends_with('_')
        };
        // In `process Lock(held: boolean)`, the name is only for the reader.
        let is_part = |word: &&str| {
            is_part(word) || text.contains(&format!("{word}: ")) && path.ends_with(".spad")
        };
        let words = rest.split(|character: char| !character.is_alphanumeric() && character != '_');
        let left = Vec::from_iter(words.filter(|word| !word.is_empty() && !is_part(word)));
        assert!(left.is_empty(), "{path}: {left:?}");
    }
}
