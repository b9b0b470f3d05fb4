//! Petri nets, as rewrite systems and as Horn clauses.

/// Places are named by words. A marking is a list of them, with one for each token.
pub struct Net {
    /// What each transition takes, and what it gives.
    transitions: Vec<(String, String)>,
    start: String,
    /// The places that may begin with any number of tokens more.
    unbounded: String,
    target: String,
}

fn words(marking: &str) -> Vec<&str> {
    marking.split_whitespace().collect()
}

fn net(transitions: &str, start: &str, unbounded: &str, target: &str) -> Net {
    let arcs = |text: &str| {
        text.split_once('>').map(|(takes, gives)| (takes.to_owned(), gives.to_owned()))
    };
    let [start, unbounded, target] = [start, unbounded, target].map(str::to_owned);
    Net { transitions: transitions.split(';').filter_map(arcs).collect(), start, unbounded, target }
}

/// A line of cells that each need a card for a part, work on it, and may have to redo it. The target
/// needs `parts` in the last cell. Each cell has `cards`, or any number.
pub fn kanban(cells: usize, cards: Option<usize>, parts: usize) -> Net {
    let cell = |at: usize| {
        let enter = if at == 0 {
            "Card0 > Work0".to_owned()
        } else {
            format!("Done{0} Card{at} > Card{0} Work{at}", at - 1)
        };
        format!("{enter}; Work{at} > Redo{at}; Redo{at} > Work{at}; Work{at} > Done{at};")
    };
    let (last, all) = (cells - 1, String::from_iter((0..cells).map(|at| format!("Card{at} "))));
    let transitions = String::from_iter((0..cells).map(cell)) + &format!("Done{last} > Card{last}");
    let target = format!("Redo{last} ").repeat(parts) + &"Done0 ".repeat(2);
    net(
        &transitions,
        &all.repeat(cards.unwrap_or(1)),
        if cards.is_some() { "" } else { &all },
        &target,
    )
}

/// A reader takes one of the permits, and a writer all of them. Each works in `stages` steps.
pub fn readers_and_writers(permits: usize, stages: usize) -> Net {
    let all = "Permit ".repeat(permits);
    let stage = |at: usize| {
        format!("Read{at} Disk > Read{0} Disk; Write{at} Disk > Write{0} Disk;", at + 1)
    };
    let ends = format!(
        "Idle Permit > Read0; Idle {all} > Write0; Read{stages} > Idle Permit; Write{stages} > Idle {all}"
    );
    let transitions = String::from_iter((0..stages).map(stage)) + &ends;
    net(&transitions, &format!("Disk {all}"), "Idle", &format!("Read{stages} Write{stages}"))
}

impl Net {
    pub fn places(&self) -> Vec<&str> {
        let arcs = self.transitions.iter().flat_map(|(takes, gives)| [takes, gives]);
        let all: std::collections::BTreeSet<_> = arcs.flat_map(|marking| words(marking)).collect();
        all.into_iter().collect()
    }

    pub fn as_rules(&self) -> String {
        let rule = |(takes, gives): &(String, String)| {
            let (takes, gives) = (words(takes), words(gives));
            format!(
                "{} -> {}{};\n",
                takes.join(", "),
                gives.join(" || "),
                ", 0".repeat(takes.len() - 1)
            )
        };
        let stars = words(&self.unbounded).into_iter().map(|place| format!(" || {place}*"));
        format!(
            "process {};\n{}init {}{};\nbad covered = active({});\n",
            self.places().join(", "),
            String::from_iter(self.transitions.iter().map(rule)),
            words(&self.start).join(" || "),
            String::from_iter(stars),
            words(&self.target).join(", ")
        )
    }

    /// They are satisfiable if the target cannot be covered.
    pub fn as_horn_clauses(&self) -> String {
        let each = |part: &dyn Fn(&str) -> String| {
            Vec::from_iter(self.places().into_iter().map(part)).join(" ")
        };
        let count =
            |marking: &str, place: &str| words(marking).iter().filter(|&&one| one == place).count();
        let covers =
            |marking: &str| each(&|place| format!("(>= {place} {})", count(marking, place)));
        let (variables, now) = (
            each(&|place| format!("({place} Int)")),
            format!("(reached {})", each(&str::to_owned)),
        );
        let clause = |body: String, head: &str| {
            format!("(assert (forall ({variables}) (=> (and {body}) {head})))\n")
        };
        let start = each(&|place| {
            let relation = if count(&self.unbounded, place) > 0 { ">=" } else { "=" };
            format!("({relation} {place} {})", count(&self.start, place))
        });
        let step = |(takes, gives): &(String, String)| {
            let next = each(&|place| {
                format!("(- (+ {place} {}) {})", count(gives, place), count(takes, place))
            });
            clause(format!("{now} {}", covers(takes)), &format!("(reached {next})"))
        };
        format!(
            "(set-logic HORN)\n(declare-fun reached ({}) Bool)\n{}{}{}(check-sat)\n",
            each(&|_| "Int".to_owned()),
            clause(start, &now),
            String::from_iter(self.transitions.iter().map(step)),
            clause(format!("{now} {}", covers(&self.target)), "false")
        )
    }
}
