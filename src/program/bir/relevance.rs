//! Which variables can influence what a model does. The others need no place in a state.
//!
//! A value matters if a command branches on it, dereferences it or hands it to the machine, or if
//! it flows into one that matters. Array elements always matter.

use fixedbitset::FixedBitSet;

use super::{Builtin, Command, FieldId, GlobalId, Local, MethodId, Model, Op, ProcId, Scalar};

pub(crate) struct Relevance {
    /// The first node of each procedure, which is its result. Its locals follow.
    procedures: Vec<usize>,
    /// Likewise for each method, with its parameters.
    methods: Vec<usize>,
    globals: usize,
    matters: FixedBitSet,
}

/// Stands for the machine itself, to which everything matters.
const MACHINE: usize = 0;

/// Where each variable's value goes, whoever calls its procedure.
#[derive(Clone)]
pub(crate) struct FlowGraph<'r> {
    nodes: &'r Relevance,
    sinks: Vec<Vec<usize>>,
}

impl<'r> FlowGraph<'r> {
    /// Says whether a variable can depend on one of the `sources`.
    pub fn downstream(
        &self,
        sources: Vec<(ProcId, Local)>,
    ) -> impl Fn(ProcId, Local) -> bool + use<'r> {
        let nodes = self.nodes;
        let pending = sources.into_iter().map(|(id, local)| nodes.node(id, local)).collect();
        let reached = super::reaching(&self.sinks, pending);
        move |id, local| reached[nodes.node(id, local)]
    }

    /// Lets nothing that is passed to the procedure go any further.
    pub fn cut_parameters(&mut self, model: &Model, id: ProcId) {
        let first = self.nodes.node(id, Local(0));
        self.sinks[first..][..model[id].code.parameters].fill(Vec::new());
    }

    /// Lets nothing come out of a field or a global.
    pub fn without_heap(mut self) -> Self {
        self.sinks[..self.nodes.procedures[0]].fill(Vec::new());
        self
    }

    pub fn add(&mut self, id: ProcId, from: Local, to: Local) {
        self.sinks[self.nodes.node(id, from)].push(self.nodes.node(id, to));
    }
}

impl Relevance {
    pub fn everything(model: &Model) -> Self {
        let mut next = 1 + model.fields.len();
        let mut take = |count| {
            next += count;
            next - count
        };
        let globals = take(model.globals.len());
        let procedures = model.codes().map(|code| take(1 + code.locals.len())).collect();
        let arity = |cases: &[(_, ProcId)]| {
            cases.first().map_or(0, |&(_, case)| model[case].code.parameters)
        };
        let methods = model.methods.iter().map(|method| take(1 + arity(&method.cases))).collect();
        let mut matters = FixedBitSet::with_capacity(next);
        matters.insert_range(..);
        Self { procedures, methods, globals, matters }
    }

    pub fn new(model: &Model) -> Self {
        let mut all = Self::everything(model);
        let mut sources = vec![Vec::new(); all.matters.len()];
        all.each_flow(model, &mut |from, to| sources[to].push(from as u32));
        all.matters.clear();
        let mut pending = vec![MACHINE as u32];
        while let Some(node) = pending.pop() {
            if !all.matters.put(node as usize) {
                pending.extend(&sources[node as usize]);
            }
        }
        all
    }

    pub fn flow_graph(&self, model: &Model) -> FlowGraph<'_> {
        let mut sinks = vec![Vec::new(); self.matters.len()];
        self.each_flow(model, &mut |from, to| sinks[from].push(to));
        FlowGraph { nodes: self, sinks }
    }

    fn node(&self, procedure: ProcId, local: Local) -> usize {
        self.procedures[procedure.index()] + 1 + local.index()
    }

    pub fn local(&self, procedure: ProcId, local: Local) -> bool {
        self.matters[self.node(procedure, local)]
    }

    pub fn field(&self, field: FieldId) -> bool {
        self.matters[1 + field.index()]
    }

    pub fn global(&self, global: GlobalId) -> bool {
        self.matters[self.globals + global.index()]
    }

    /// Whether this command's use of a local matters.
    pub fn read(&self, model: &Model, procedure: ProcId, command: &Command, local: Local) -> bool {
        let mut operands = command.operands.iter().enumerate();
        operands.any(|(at, operand)| {
            operand.local() == Some(local) && self.operand(model, procedure, command, at)
        })
    }

    pub fn operand(&self, model: &Model, id: ProcId, command: &Command, position: usize) -> bool {
        self.sink(model, id, command, position).is_some_and(|node| self.matters[node])
    }

    fn each_flow(&self, model: &Model, flow: &mut impl FnMut(usize, usize)) {
        for (method, &method_node) in model.methods.iter().zip(&self.methods) {
            for &(_, case) in &method.cases {
                let callee = self.procedures[case.index()];
                flow(callee, method_node);
                let parameters = 1..=model[case].code.parameters;
                parameters.for_each(|at| flow(method_node + at, callee + at));
            }
        }
        // Any reference may be what keeps an object reachable.
        if model.uses(Builtin::Reachable) {
            let fields = model.fields.iter().map(|field| field.scalar);
            let scalars = fields.chain(model.globals.iter().map(|global| global.scalar));
            let references = (1..).zip(scalars).filter(|&(_, scalar)| scalar == Scalar::Ref);
            references.for_each(|(node, _)| flow(node, MACHINE));
        }
        model.tests().for_each(|test| flow(self.procedures[test.index()], MACHINE));
        for (index, procedure) in model.procedures.iter().enumerate() {
            let node = |local: Local| self.procedures[index] + 1 + local.index();
            for command in &procedure.code.commands {
                for (position, operand) in command.operands.iter().enumerate() {
                    let sink = self.sink(model, ProcId::at(index), command, position);
                    if let Some((local, sink)) = operand.local().zip(sink) {
                        flow(node(local), sink);
                    }
                }
                if let Some((source, to)) = self.source(&command.op).zip(command.to) {
                    flow(source, node(to));
                }
            }
        }
    }

    /// Where a command's result comes from, apart from its operands.
    fn source(&self, op: &Op) -> Option<usize> {
        match *op {
            Op::Get(field) => Some(1 + field.index()),
            Op::Read(global) => Some(self.globals + global.index()),
            Op::Call(callee) => Some(self.procedures[callee.index()]),
            Op::Dispatch(method) => Some(self.methods[method.index()]),
            _ => None,
        }
    }

    /// Where an operand goes.
    fn sink(&self, model: &Model, at: ProcId, command: &Command, position: usize) -> Option<usize> {
        let result_node = self.procedures[at.index()];
        let has_cases = |method: MethodId| !model[method].cases.is_empty();
        match command.op {
            _ if model.only_computes(&model[at].code, command) => {
                Some(result_node + 1 + command.to?.index())
            }
            Op::Put(field) if position == 1 => Some(1 + field.index()),
            Op::Write(global) => Some(self.globals + global.index()),
            Op::Return => Some(result_node),
            Op::Call(callee) => Some(self.procedures[callee.index()] + 1 + position),
            Op::Dispatch(method) if position > 0 => {
                has_cases(method).then(|| self.methods[method.index()] + 1 + position)
            }
            // Only a trace shows these.
            Op::Fail(_) | Op::Builtin(Builtin::Print | Builtin::Expired) => None,
            Op::Builtin(Builtin::Await) if position == 1 => None,
            _ => Some(MACHINE),
        }
    }
}
