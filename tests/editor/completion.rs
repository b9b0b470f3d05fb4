//! What is offered in a line that is half written.

use serde_json::json;

use crate::{SAMPLES, samples, start};

#[test]
fn only_what_fits_the_place_is_offered() {
    let sandbox = samples();
    let mut editor = start(&sandbox);
    // The sample, the text before which a line is typed, that line, what is offered, and what is not.
    let cases = [
        (0, "(NIL, x)", "(PL$", "MINUS NIL PLÜS", "DRY K0 Sign"),
        (0, "(NIL, x)", "(y, NIL) -> {MINUS, $}", "NIL y T", "x n"),
        (0, "(NIL, K1)", "(NIL, $)", "K0 K1 NIL", "K MINUS"),
        (0, "(NIL_K0,", "($", "NIL_K0 PLÜS_K1 MINUS_NIL", "MINUS_K0 NIL"),
        (0, "_ -> PLÜS", "n > 1 && $", "n MAX", "limit NIL"),
        (0, "_ -> PLÜS", "fl$(n)", "flip isSmall floorMod", "NIL"),
        (0, "_ -> DAMP", "tank.$", "level", "tank begin"),
        (0, "operator + add", "op$", "operator operation test ONE2ONE end", "field process"),
        (0, "model Tank", "$", "abstraction domain import model", "operator process"),
        (0, "model Tank", "abstraction A $", "extends", "Sign"),
        (0, "model Tank", "abstraction A extends $", "int u8 Tank List", "Sign"),
        (
            0,
            "model Tank",
            "abstraction A extends int = Sign * $",
            "Bucket EvenOdd Range",
            "Tank int",
        ),
        (0, "model Tank", "// $", "", "abstraction"),
        (0, "model Tank", "import \"$", "elements.basl", "tokens.basl lamps.spad doors.prop"),
        (1, "join (a, b)", "meet (a, b) = Roof(min(a.$", "most", "floor a"),
        (1, "join (a, b)", "me$", "meet narrow operator field function", "TOKENS"),
        (1, "_ -> Roof(bits)", "let more = $", "bits a b MAX", "round x"),
        (1, "reduce with", "join (a, b) = Base(0, b.$);", "floor most", "b"),
        (2, "set Dark", "Hand(ON) -> $", "Lamp Hand Count", "press ON"),
        (2, "set Dark", "Hand(ON) -[$", "press", "Lamp"),
        (2, "set Dark", "Hand(h) -> Lamp($", "ON OFF h mains", "BROKEN NIL"),
        (2, "set Dark", "Hand(h) -> 0 when h == $", "ON BROKEN", "OFF"),
        (2, "set Dark", "Count(c) -> Count($", "N0 N1 BELOW c", "N"),
        (2, "set Dark", "Hand(ON) -> 0 $", "when do for", "Lamp"),
        (3, "bind Lift", "property p = $", "open moving ltl", "safe"),
        (3, "bind Lift", "property p = open $", "is exists responds precedes", "moving"),
        (3, "bind Lift", "bind A.b : $", "Sign Signs", "open"),
        (3, "accept Shut", "Shut -[jam]-> $", "Shut Flowing", "open"),
    ];
    for (sample, before, line, offered, refused) in cases {
        let (name, text) = SAMPLES[sample];
        assert!(text.contains(before), "{before}");
        let marked = text.replacen(before, &format!("{line}\n{before}"), 1);
        // A product's tokens are known once it has been proved.
        editor.check(name, text);
        let items = editor.ask_at("completion", name, &marked, json!({})).unwrap();
        let labels = Vec::from_iter(
            items.as_array().into_iter().flatten().map(|item| item["label"].as_str().unwrap()),
        );
        let is_right = offered.split_whitespace().all(|label| labels.contains(&label))
            && refused.split(' ').all(|label| !labels.contains(&label));
        assert!(is_right, "{line}: {labels:?}");
    }
}
