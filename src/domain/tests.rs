//! Mutants of the standard domains: the prover's verdict on each is compared with brute force's.

use std::collections::HashMap;

use fastrand::Rng;

use super::obligation::{Claim, Statement};
use super::precision::{Question, Survey, Universe};
use super::{Domains, Finding, Lowering, Obligation, Origin, Role, Selection, check, explain};
use crate::abstraction::tests::oracle::seeds;
use crate::base::deadline::Deadline;
use crate::base::diagnostic::Diagnostics;
use crate::base::source::Sources;
use crate::logic::concrete::{Type, Value};
use crate::logic::solver::{Answer, Effort};
use crate::syntax::parse;
use crate::typing::{BlockId, Module, Program, Sort};

const LIBRARY: &str = include_str!("../../stdlib-abstractions/domains.basl");
const SLIPS: [(&str, &str); 20] = [
    (".lo", ".hi"),
    (".hi", ".lo"),
    (".value", ".mask"),
    (".mask", ".value"),
    (".residue", ".modulus"),
    ("a.", "b."),
    ("b.", "a."),
    (" + ", " - "),
    (" - ", " + "),
    (" | ", " & "),
    (" & ", " | "),
    (" ^ ", " | "),
    (" < ", " <= "),
    (" <= ", " < "),
    (" > ", " >= "),
    (" >= ", " > "),
    (" || ", " && "),
    (" && ", " || "),
    ("min(", "max("),
    ("max(", "min("),
];

struct Mutant {
    text: String,
    /// The generic domain that has the slip.
    base: &'static str,
    line: usize,
    is_signed: bool,
}

impl Mutant {
    fn random(rng: &mut Rng) -> Self {
        let integers = &LIBRARY[..LIBRARY.find("domain FloatInterval").unwrap()];
        let sites = SLIPS
            .iter()
            .flat_map(|slip| integers.match_indices(slip.0).map(move |(at, _)| (at, slip)));
        let (at, (old, new)) = rng.choice(Vec::from_iter(sites)).unwrap();
        let (before, after) = (&LIBRARY[..at], &LIBRARY[at + old.len()..]);
        let base = before.rsplit("\ndomain ").next().unwrap().split('<').next().unwrap();
        Self {
            text: format!("{before}{new}{after}"),
            base,
            line: before.lines().count(),
            is_signed: rng.bool(),
        }
    }

    fn at(&self, bits: u8) -> Option<Domains> {
        instance(&self.text, self.base, if self.is_signed { 'i' } else { 'u' }, bits)
    }

    /// The blocks whose obligations the slip has changed.
    fn changed(&self, domains: &Domains, bits: u8) -> Vec<(BlockId, Obligation)> {
        let original = Self { text: LIBRARY.to_owned(), ..*self }.at(bits).unwrap();
        let original: HashMap<_, _> =
            obligations(&original).map(|(block, obligation)| (block, obligation.bytes())).collect();
        obligations(domains)
            .filter(|(block, obligation)| original.get(block) != Some(&obligation.bytes()))
            .collect()
    }
}

/// `None` if the text has an error.
fn instance(library: &str, base: &str, sign: char, bits: u8) -> Option<Domains> {
    let (sources, file) =
        Sources::of_text("a.basl", &format!("{library}\ndomain D extends {sign}{bits} = {base};"));
    let mut diagnostics = Diagnostics::default();
    let tree = parse(&sources, file, &mut diagnostics).into();
    let program =
        Program { modules: vec![Module { tree, imports: Vec::new(), is_standard: false }] };
    let domains = check(&program, Selection::default(), &sources, &mut diagnostics);
    (diagnostics.errors() == 0 && !domains.all.is_empty()).then_some(domains)
}

fn obligations(domains: &Domains) -> impl Iterator<Item = (BlockId, Obligation)> {
    let written = (0..domains.blocks.len())
        .filter(|&block| matches!(domains.blocks[block].origin, Origin::Written(_)));
    written.map(|block| (block, Obligation::new(domains, block).unwrap()))
}

fn every_tuple(types: &[Type]) -> Vec<Vec<Value>> {
    types.iter().fold(vec![Vec::new()], |tuples, &ty| {
        let values: Vec<_> = match ty {
            Type::Boolean => vec![Value::FALSE, Value::TRUE],
            _ => (-16..16).filter_map(|number| ty.integer(number.into())).collect(),
        };
        let longer = |tuple: &Vec<Value>| {
            Vec::from_iter(
                values.iter().map(|value| [&tuple[..], std::slice::from_ref(value)].concat()),
            )
        };
        tuples.iter().flat_map(longer).collect()
    })
}

/// Runs a block on every choice of elements, and tries its result against every member.
fn is_sound_by_brute_force(domains: &Domains, block: BlockId) -> bool {
    let symbolic = Statement::new(domains, block);
    let member_types = &symbolic.lowering.variables[..symbolic.inputs.members.len()];
    let mut choices = vec![Vec::new()];
    for sort in symbolic.sorts.iter().filter(|sort| !matches!(sort, Sort::Scalar(_))) {
        let Sort::Element(domain) = *sort else { unreachable!() };
        let types =
            Vec::from_iter(domains.carriers[domain].fields.iter().map(|field| field.sort.ty()));
        let mut lowering = Lowering::new(domains);
        let is_checked = domains.blocks[block].role != Role::Invariant;
        let mut elements = every_tuple(&types);
        elements.retain(|fields| !is_checked || lowering.is_element(domain, fields));
        choices = choices
            .iter()
            .flat_map(|chosen| elements.iter().map(move |fields| [&chosen[..], fields].concat()))
            .collect();
    }
    let members = every_tuple(member_types);
    choices.iter().all(|fields| {
        // The fields are constants, so the block is run at once, and only the members stay open.
        let (mut open, mut fields) = (0..member_types.len(), fields.iter().cloned());
        let mut statement = Statement::on(domains, block, &mut |lowering, ty| match open.next() {
            Some(_) => lowering.variable(ty),
            None => lowering.graph.constant(fields.next().unwrap(), ty),
        });
        let arguments = statement.parameters().to_vec();
        let result = statement.lowering.run(block, &arguments, None).result;
        let Claim { mut premises, conclusion } = statement.claim(&result.parts);
        let lowering = &mut statement.lowering;
        premises.push(lowering.graph.not(conclusion));
        let faults = [result.failure.condition, lowering.all(premises)];
        let is_wrong = lowering.any(faults);
        let is_wrong = statement.lowering.graph.nodes.finish(is_wrong);
        !members.iter().any(|members| is_wrong.holds(members))
    })
}

fn decide(obligation: &Obligation, effort: Effort) -> Option<Finding> {
    let mut findings = effort.rounds().map(|effort| obligation.decide(effort, Deadline::NEVER));
    findings.find(|finding| !matches!(finding, Finding::Undecided { .. }))
}

/// `BASL_BITS` chooses another width, up to 4.
#[test]
fn mutants_get_the_verdict_of_brute_force() {
    let bits = std::env::var("BASL_BITS").map_or(3, |bits| bits.parse().unwrap());
    let mut verdicts = [0; 2];
    for seed in seeds(24) {
        let mutant = Mutant::random(&mut Rng::with_seed(seed));
        let Some(domains) = mutant.at(bits) else { continue };
        let changed = mutant.changed(&domains, bits).into_iter();
        // Three operands are too many to try in full.
        let changed =
            changed.filter(|(block, _)| domains.blocks[*block].routine.parameters.len() < 3);
        let mut changed = changed.take(2);
        // A later block may rely on an earlier one, so the first that is wrong ends the comparison.
        changed.all(|(block, obligation)| {
            let place =
                format!("seed {seed}, line {}, {}", mutant.line, domains.blocks[block].name);
            let is_sound = is_sound_by_brute_force(&domains, block);
            verdicts[usize::from(is_sound)] += 1;
            // Wide types depend on the lemmas, which circuits make unnecessary on narrow ones.
            let mut lemmas_only = Effort::new(1);
            (lemmas_only.methods.circuits, lemmas_only.methods.evaluation) = (false, false);
            let by_lemmas = obligation
                .queries
                .iter()
                .all(|query| query.decide(lemmas_only, Deadline::NEVER) == Answer::Impossible);
            assert!(is_sound || !by_lemmas, "{place}");
            match decide(&obligation, Effort::new(1)).expect(&place) {
                Finding::Refuted(values) => {
                    assert!(!is_sound && explain(&domains, block, &values).is_some(), "{place}")
                }
                _ if is_sound => {}
                _ => {
                    let mut others =
                        obligations(&domains).map(|(_, other)| decide(&other, Effort::new(1)));
                    assert!(
                        others.any(|finding| matches!(finding, Some(Finding::Refuted(_)))),
                        "{place}"
                    );
                }
            }
            is_sound
        });
    }
    println!("{} blocks are wrong, and {} sound", verdicts[0], verdicts[1]);
    assert!(verdicts.iter().all(|&count| count > 0));
}

/// The solver alone, which wide types depend on, against a survey of all arguments.
#[test]
fn the_best_blocks_of_mutants_are_those_of_brute_force() {
    let (mut verdicts, effort) = (HashMap::<_, usize>::new(), Effort::new(1));
    for seed in seeds(10) {
        let mut rng = Rng::with_seed(seed);
        let mutant = Mutant::random(&mut rng);
        let Some(domains) = mutant.at(4) else { continue };
        let changed = mutant.changed(&domains, 4);
        let is_sound = changed
            .iter()
            .all(|(_, obligation)| decide(obligation, effort) == Some(Finding::Proved));
        // Most slips are unsound, and then a block of the original is tried.
        let domains = if is_sound {
            domains
        } else {
            Mutant { text: LIBRARY.to_owned(), ..mutant }.at(4).unwrap()
        };
        let mut blocks = Vec::from_iter(changed.iter().map(|&(block, _)| block).take(2));
        blocks.push(rng.usize(..domains.blocks.len()));
        let universe = Universe::new(&domains, 0).unwrap().into();
        for block in
            blocks.into_iter().filter(|&block| domains.blocks[block].routine.parameters.len() < 3)
        {
            let Some(survey) = Survey::new(&domains, block, &universe) else { continue };
            let (share, place) =
                (survey.share(), format!("seed {seed}, {}", domains.blocks[block].name));
            assert!(share.is_exhaustive, "{place}");
            let is_best = |survey| {
                Question::new(&domains, block, survey, effort)
                    .unwrap()
                    .answer(Deadline::NEVER)
                    .is_best
            };
            let (by_solver, expected) = (is_best(None), share.exact == share.of);
            assert_ne!(by_solver, Some(!expected), "{place}");
            assert_eq!(is_best(Some(survey)), Some(expected), "{place}");
            *verdicts.entry(by_solver).or_default() += 1;
        }
    }
    println!("the solver alone gives {verdicts:?}");
    assert!(verdicts.contains_key(&Some(true)) && verdicts.contains_key(&Some(false)));
}

#[test]
fn mutants_are_decided_at_64_bits() {
    let (mut tried, mut undecided) = (0, Vec::new());
    for seed in seeds(6) {
        let mutant = Mutant::random(&mut Rng::with_seed(seed));
        let Some(domains) = mutant.at(64) else { continue };
        let changed = mutant.changed(&domains, 64);
        let mut is_open = false;
        let has_fault = changed.iter().any(|(block, obligation)| {
            let finding = obligation.decide(Effort::new(1), Deadline::NEVER);
            is_open |= matches!(finding, Finding::Undecided { .. });
            let Finding::Refuted(values) = finding else { return false };
            assert!(explain(&domains, *block, &values).is_some(), "seed {seed}");
            true
        });
        tried += usize::from(!changed.is_empty());
        undecided.extend((is_open && !has_fault).then_some((seed, mutant.line)));
    }
    println!("of {tried} mutants, the first round leaves open {undecided:?}");
    assert!(tried > 0 && undecided.len() * 20 <= tried);
}
