//! The examples, made larger.

const DRIVER: &str = include_str!("../../examples/systems/bluetooth-3.spad");
const TREES: [&str; 2] = [
    include_str!("../../examples/systems/tree-1.spad"),
    include_str!("../../examples/systems/tree-2.spad"),
];

/// One driver for each device. Unless it `is_right`, the last has the second version's bug.
pub fn devices(count: usize, is_right: bool) -> String {
    let (rules, rest) = DRIVER.split_once("\ninit ").unwrap();
    let (init, _) = rest.split_once(';').unwrap();
    let (mut text, mut inits, mut bad) = (String::new(), Vec::new(), Vec::new());
    for device in 0..count {
        let is_own = |word: &str| {
            word.starts_with(char::is_uppercase)
                || ["read", "raise", "increment", "decrement"].contains(&word)
        };
        text += &numbered(&with_bug(rules, !is_right && device + 1 == count), device, is_own);
        inits.push(numbered(init, device, is_own));
        bad.push(format!("active(Crash{device})"));
    }
    format!("{text}\ninit {};\nbad works_after_stop = {};\n", inits.join(" || "), bad.join(" | "))
}

/// One driver with this many kinds of request, each with its own code. The last may have the bug.
pub fn requests(count: usize, is_right: bool) -> String {
    const PER_DEVICE: &str = "Request, Enter, Entering, Entered(boolean), Serve, Working";
    let (first, last) =
        (DRIVER.find("System ->").unwrap(), DRIVER.find("// The last one").unwrap());
    let mut text = DRIVER[..first].replace(&format!("{PER_DEVICE}, "), "");
    for kind in 0..count {
        let code = with_bug(&DRIVER[first..last], !is_right && kind + 1 == count);
        let is_own = |word: &str| {
            word.starts_with(char::is_uppercase)
                && PER_DEVICE.split([',', ' ', '(']).any(|name| name == word)
        };
        text += &numbered(&format!("process {PER_DEVICE};\n{code}"), kind, is_own);
    }
    text + &DRIVER[last..]
}

fn with_bug(rules: &str, has_bug: bool) -> String {
    rules.replace("Serve -> 0", if has_bug { "Serve -> Leave" } else { "Serve -> 0" })
}

/// Puts a number after some words.
fn numbered(text: &str, number: usize, is_own: impl Fn(&str) -> bool) -> String {
    let rename = |piece: &str| {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        let rest = &piece[word.len()..];
        if is_own(word) { format!("{word}{number}{rest}") } else { piece.to_owned() }
    };
    text.split_inclusive(|c: char| !c.is_alphanumeric()).map(rename).collect()
}

/// The search tree, with this many nodes that have slots.
pub fn tree(nodes: usize, is_right: bool) -> String {
    let (rules, _) = TREES[usize::from(is_right)].split_once("\ninit ").unwrap();
    let rules = rules
        .replace("15", "SLOTS")
        .replace('7', &nodes.to_string())
        .replace("SLOTS", &(2 * nodes + 1).to_string());
    let mutexes = (1..=nodes).map(|node| format!("Mutex({node}, false)"));
    let parts: Vec<_> =
        mutexes.chain((2..=2 * nodes + 1).map(|slot| format!("Child({slot}, false)"))).collect();
    format!("{rules}\ninit Main || {};\nbad lost_subtree = active(Lost);\n", parts.join(" || "))
}

/// A loop of this many rules, in critical sections of ten under ten locks, written out one by one.
/// The locks are shared variables, or else processes.
pub fn straight_code(rules: usize, has_variables: bool) -> String {
    let names = Vec::from_iter((0..rules).map(|at| format!("L{at}"))).join(", ");
    let mut text = format!("process {names};\n");
    for (at, lock, next) in (0..rules).map(|at| (at, at / 10 % 10, (at + 1) % rules)) {
        text += &match (at % 10, has_variables) {
            (0, true) => format!("L{at} -> L{next} when !held{lock} do held{lock} = true;\n"),
            (9, true) => format!("L{at} -> L{next} do held{lock} = false;\n"),
            (0, false) => format!("L{at} -[acquire{lock}]-> L{next};\n"),
            (9, false) => format!("L{at} -[release{lock}]-> L{next};\n"),
            _ => format!("L{at} -> L{next};\n"),
        };
    }
    let lock = |n| match has_variables {
        true => format!("var held{n}: boolean = false;\n"),
        false => format!(
            "action acquire{n}, release{n}; process Free{n}, Held{n};\n\
             Free{n} -[~acquire{n}]-> Held{n}; Held{n} -[~release{n}]-> Free{n};\n"
        ),
    };
    let locks =
        String::from_iter((0..10).filter(|_| !has_variables).map(|n| format!(" || Free{n}")));
    let (last, other) = (rules - 5, rules - 15);
    text + &String::from_iter((0..10).map(lock))
        + &format!(
            "init L0*{locks};\nbad shared = active(L95, L{last});\nbad apart = active(L{other}, L{last});\n"
        )
}

/// Threads copy a register of this many values under a lock, and write it back changed.
pub fn register(values: usize, is_variable: bool) -> String {
    let code = format!(
        "type Word = 0..{}; var is_locked: boolean = false; process Idle, Load, Store(Word), Leave;\n\
         Idle -> Load when !is_locked do is_locked = true; Leave -> Idle do is_locked = false;\n",
        values - 1
    );
    let next = format!("(word + 3) % {values}");
    code + &match is_variable {
        true => format!(
            "var register: Word = 0; Load -> Store(register); Store(word) -> Leave do register = {next};\n\
             init Idle*; bad outdated = active(Store(word)) when word != register;\n"
        ),
        false => format!(
            "action load(Word), store(Word); process Register(Word);\n\
             Load -[load(word)]-> Store(word); Store(word) -[store({next})]-> Leave;\n\
             Register(word) -[~load(word)]-> Register(word); Register(_) -[~store(word)]-> Register(word);\n\
             init Idle* || Register(0); bad outdated = active(Store(word), Register(now)) when word != now;\n"
        ),
    }
}
