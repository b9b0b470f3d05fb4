//! Sets of terms modulo equality: which terms they have, and a finite summary of a term that tells.

mod active;
mod chains;
mod classes;
mod grammar;
mod groups;
mod members;
mod membership;
mod recogniser;

pub(crate) use chains::{Chains, State};
pub(crate) use classes::{ClassId, Classes};
pub(crate) use grammar::{Grammar, SetId};
pub(crate) use members::Members;
pub(crate) use recogniser::Recogniser;

/// The nodes of a graph, in groups that reach each other. A group comes after those that it reaches.
pub(crate) fn components(nodes: usize, edges: impl Iterator<Item = (u32, u32)>) -> Vec<Vec<u32>> {
    let mut graph = petgraph::Graph::<(), ()>::with_capacity(nodes, 0);
    (0..nodes).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges);
    let numbers = |group: Vec<petgraph::graph::NodeIndex>| {
        group.into_iter().map(|node| node.index() as u32).collect()
    };
    petgraph::algo::kosaraju_scc(&graph).into_iter().map(numbers).collect()
}
