//! Reads a compiled rewrite system's rules, and hands its table to the engines.

use basl::spad::{Options, System};

mod model {
    include!(concat!(env!("OUT_DIR"), "/mutex.rs"));
}

fn main() -> Result<(), basl::Error> {
    for rule in model::RULES {
        if rule.label == model::Label::Plain(model::Action::Lock) {
            println!("line {} takes the lock", rule.line);
        }
    }
    for outcome in System::new(&model::TABLE)?.verify(&Options::new()) {
        println!("{outcome}");
    }
    Ok(())
}
