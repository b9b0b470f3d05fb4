//! Z3 in a process of its own, which can be killed: Spacer overruns its limits, and may crash.
//!
//! It reads one question after another, each a length and then that many bytes, and answers likewise.

use std::io::{self, Read, Write};
use std::sync::mpsc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use z3::ast::{Ast, BV, Bool, Dynamic, Int};
use z3::{AstKind, FuncDecl, Model, SatResult, Solver, Sort, Tactic};

use crate::logic::solver::Expression;

const MOST_MEGABYTES: &str = "1024";
/// A larger solution is of no use to a reader, and slow to check.
const MOST_NODES: usize = 100_000;

#[derive(Serialize, Deserialize)]
pub(crate) enum Question {
    Satisfiability(Satisfiability),
    Horn(Horn),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Satisfiability {
    /// Declarations and assertions.
    pub script: String,
    /// The variables whose values are wanted. One with a width is a bit-vector.
    pub wanted: Vec<(String, Option<u32>)>,
    /// Variables that are truths, and are assumed.
    pub assumptions: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Horn {
    pub script: String,
    /// Each relation over integers, with its arity.
    pub relations: Vec<(String, usize)>,
    /// Each round searches in another way.
    pub round: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    Satisfiable(Vec<i128>),
    /// With the positions of some assumptions that are enough for that.
    Unsatisfiable(Vec<usize>),
    /// A formula for each relation.
    Solved(Vec<Expression>),
    Unknown,
}

pub(crate) fn send(out: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let bytes = postcard::to_stdvec(message).map_err(io::Error::other)?;
    out.write_all(&[&(bytes.len() as u64).to_le_bytes(), &bytes[..]].concat())?;
    out.flush()
}

pub(crate) fn receive<T: DeserializeOwned>(input: &mut impl Read) -> io::Result<T> {
    let (mut length, mut bytes) = ([0; 8], Vec::new());
    input.read_exact(&mut length)?;
    input.take(u64::from_le_bytes(length)).read_to_end(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}

/// Answers questions. The process ends with its input, even while Z3 is busy.
pub(crate) fn serve(mut input: impl Read + Send + 'static, mut out: impl Write) -> io::Result<()> {
    let (sender, questions) = mpsc::channel();
    std::thread::spawn(move || {
        while receive(&mut input).is_ok_and(|question| sender.send(question).is_ok()) {}
        std::process::exit(0)
    });
    z3::set_global_param("memory_max_size", MOST_MEGABYTES);
    let on_integers = Solver::new_for_logic("QF_LIA").expect("Z3 knows this logic");
    for question in questions {
        // Spacer gives up if its own cores are minimised.
        let minimises = matches!(question, Question::Satisfiability(_));
        z3::set_global_param("smt.core.minimize", &minimises.to_string());
        let reply = match question {
            Question::Horn(horn) => solve(&horn),
            Question::Satisfiability(question)
                if question.wanted.iter().any(|(_, width)| width.is_some()) =>
            {
                check(&Solver::new(), &question)
            }
            Question::Satisfiability(question) => {
                on_integers.push();
                let reply = check(&on_integers, &question);
                on_integers.pop(1);
                reply
            }
        };
        send(&mut out, &reply.unwrap_or(Reply::Unknown))?;
    }
    Ok(())
}

fn check(
    solver: &Solver,
    Satisfiability { script, wanted, assumptions }: &Satisfiability,
) -> Option<Reply> {
    // Newer versions of Z3 keep a solver's declarations even after a `pop`, and refuse them again.
    let parser = Tactic::new("skip").solver();
    parser.from_string(&**script);
    parser.get_assertions().iter().for_each(|assertion| solver.assert(assertion));
    let assumptions = Vec::from_iter(assumptions.iter().map(|name| Bool::new_const(&**name)));
    match if assumptions.is_empty() {
        solver.check()
    } else {
        solver.check_assumptions(&assumptions)
    } {
        SatResult::Unknown => None,
        SatResult::Unsat => {
            let core = if assumptions.is_empty() { Vec::new() } else { solver.get_unsat_core() };
            Some(Reply::Unsatisfiable(
                (0..assumptions.len()).filter(|&at| core.contains(&assumptions[at])).collect(),
            ))
        }
        SatResult::Sat => {
            let model = solver.get_model()?;
            let value = |(name, width): &(String, Option<u32>)| match *width {
                Some(width) => {
                    Some(model.eval(&BV::new_const(&**name, width), true)?.as_u64()?.into())
                }
                None => integer(&model.eval(&Int::new_const(&**name), true)?),
            };
            wanted.iter().map(value).collect::<Option<_>>().map(Reply::Satisfiable)
        }
    }
}

fn integer(numeral: &Int) -> Option<i128> {
    let large = || super::numeral(&numeral.to_string())?.numerator().try_into().ok();
    numeral.as_i64().map(i128::from).or_else(large)
}

/// By Spacer (Komuravelli, Gurfinkel and Chaki, CAV 2014).
fn solve(Horn { script, relations, round }: &Horn) -> Option<Reply> {
    // These would remove relations, and Z3 does not always restore their solutions rightly.
    for transformation in ["slice", "inline_linear", "inline_eager", "tail_simplifier_pve"] {
        z3::set_global_param(&format!("fp.xform.{transformation}"), "false");
    }
    z3::set_global_param("fp.spacer.random_seed", &round.to_string());
    z3::set_global_param("fp.spacer.order_children", &(round % 3).to_string());
    let solver = Solver::new_for_logic("HORN")?;
    solver.from_string(&**script);
    match solver.check() {
        SatResult::Unknown => None,
        SatResult::Unsat => Some(Reply::Unsatisfiable(Vec::new())),
        SatResult::Sat => {
            let model = solver.get_model()?;
            let solutions = relations.iter().map(|(name, arity)| solution(&model, name, *arity));
            solutions.collect::<Option<_>>().map(Reply::Solved)
        }
    }
}

fn solution(model: &Model, name: &str, arity: usize) -> Option<Expression> {
    let integers = Sort::int();
    let relation = FuncDecl::new(name, &vec![&integers; arity], &Sort::bool());
    let variables = Vec::from_iter((0..arity).map(|at| Int::new_const(format!("#{at}"))));
    let atom =
        relation.apply(&Vec::from_iter(variables.iter().map(|variable| variable as &dyn Ast)));
    // A relation that the model leaves open may hold of everything.
    let value = model.eval(&atom, false)?;
    if value == atom {
        Some(Expression::truth(true))
    } else {
        expression(&value, &mut { MOST_NODES })
    }
}

/// `None` for a quantifier.
fn expression(term: &Dynamic, nodes_left: &mut usize) -> Option<Expression> {
    *nodes_left = nodes_left.checked_sub(1)?;
    if term.kind() == AstKind::Numeral {
        return integer(&term.as_int()?).map(Expression::Number);
    }
    let name = term.safe_decl().ok()?.name();
    if let Some(position) = name.strip_prefix('#') {
        return position.parse().ok().map(Expression::Variable);
    }
    let operands =
        term.children().iter().map(|child| expression(child, nodes_left)).collect::<Option<_>>()?;
    Some(Expression::Apply(if name == "if" { "ite".to_owned() } else { name }, operands))
}
