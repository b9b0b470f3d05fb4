//! The analysis on small outlines, which are written as BIR.

use super::outline::{Action, Call, Gives, Node, Object, Procedure, Target, Type};
use super::*;
use crate::base::source::Span;
use crate::program::bir::{Builtin, Command, Liveness, Op, TypeId};
use crate::program::flow::tests::{file, model};
use crate::property::{Event, Moment};
use crate::syntax::ast::Name;

/// `notnull` is the event `use`, `lock` is `close`, and `unlock` gives an object to the library.
fn action(command: &Command, point: Point, objects: &mut Vec<Object>) -> Action {
    let arguments: Vec<_> = command.operands.iter().map(|operand| operand.local()).collect();
    let (to, first) = (command.to, arguments.first().copied().flatten());
    let event = |event| Action::Event { receiver: first.unwrap(), ty: TypeId(0), event };
    match command.op {
        Op::Copy => Action::Copy { to: to.unwrap(), from: first },
        Op::New(_) => {
            let allocation = Some(point);
            objects.push(Object { is_followed: true, allocation, ..Object::default() });
            Action::New { to: to.unwrap(), object: objects.len() - 1 }
        }
        Op::Call(id) => {
            let (target, effect) = (Target::Procedure(id), Default::default());
            Action::Call(Box::new(Call { to, arguments, target, effect }))
        }
        Op::Return => Action::Return(first),
        Op::Builtin(Builtin::NotNull) => event(0),
        Op::Builtin(Builtin::Lock) => event(1),
        Op::Builtin(Builtin::Unlock) => Action::library(None, arguments, Gives::NoObject),
        _ => Action::Skip,
    }
}

fn outline(text: &str) -> Outline {
    let model = model(text);

    let types = vec![Type { ancestors: vec![TypeId(0)], ..Type::default() }];
    let objects = vec![Object::default()];
    let mut outline = Outline { start: model.start, types, objects, ..Outline::default() };
    for (procedure, id) in model.procedures.iter().zip((0..).map(ProcId)) {
        let code = &procedure.code;
        let mut nodes = vec![Node { next: [1][..].into(), ..Node::default() }];
        for (command, at) in code.commands.iter().zip(1..) {
            let next = command.op.falls_through().then_some(at).into_iter();
            nodes.push(Node {
                action: action(command, Point { id, at }, &mut outline.objects),
                line: command.line,
                next: next.chain(command.op.targets()).map(|next| next + 1).collect(),
                ..Node::default()
            });
        }
        outline.procedures.push(Procedure {
            name: procedure.name.clone(),
            file: String::new(),
            parameters: Vec::new(),
            result: None,
            locals: code.locals.len(),
            nodes,
            live: Liveness::new(code, |_, _| true),
            statements: code.commands.len(),
            initialisers: Vec::new(),
        });
    }
    outline
}

/// The lines at which an object may be used after it is closed, and the sensitive procedures.
fn analyse(outline: &Outline, policy: Policy) -> (Vec<u32>, Vec<&str>) {
    let name = |text: &str| Name { text: text.to_owned(), span: Span::new(file(), 0..0) };
    let event =
        |text| Event { method: name(text), class: None, parameters: None, moment: Moment::Call };
    let typestate = Typestate {
        name: name("streams"),
        doc: None,
        classes: Vec::new(),
        states: vec!["Open".to_owned(), "Closed".to_owned()],
        accepting: Vec::new(),
        events: vec![event("use"), event("close")],
        table: vec![vec![Some(0), Some(1)], vec![None, Some(1)]],
    };
    let analysis = Analyser::new(outline, Deadline::NEVER).analyse(&typestate, policy);
    let sensitive = analysis.sensitive.keys().map(|&id| &*outline.procedure(id).name);
    (analysis.suspects.iter().map(|suspect| suspect.line).collect(), sensitive.collect())
}

#[test]
fn order_and_aliases_count_until_the_library_has_the_object() {
    for (escape, suspects) in [("", vec![2]), ("unlock(%b);", vec![1, 2])] {
        let outline = outline(&format!(
            "proc main(); local %a: ref, %b: ref, %c: ref
                %a = new T; %b = %a; {escape} line 1; notnull(%a); lock(%b); line 2; notnull(%a)
                %c = new T; line 3; notnull(%c); return"
        ));
        assert_eq!(analyse(&outline, Policy::Adaptive), (suspects, vec![]));
    }
}

#[test]
fn only_a_procedure_whose_callers_are_confused_becomes_sensitive() {
    let outline = outline(
        "proc pass(%o: ref): ref; return %o
        proc peek(%o: ref); line 1; notnull(%o); return
        proc main(); local %a: ref
            %a = new T; call peek(%a); call peek(%a); %a = call pass(%a)
            line 2; notnull(%a); lock(%a); %a = call pass(%a); return",
    );
    assert_eq!(analyse(&outline, Policy::None), (vec![2], vec![]));
    assert_eq!(analyse(&outline, Policy::Adaptive), (vec![], vec!["pass"]));
    assert_eq!(analyse(&outline, Policy::Full), (vec![], vec!["pass", "peek", "main"]));
    let analyser = Analyser::new(&outline, Deadline::NEVER);
    assert_eq!([false, true].map(|all| analyser.locations(|_| all).procedures), [2, 4]);
}
