//! Strongly connected components of a graph whose nodes are numbered from zero.

use petgraph::graph::{DiGraph, NodeIndex};

/// Each component comes after those that it reaches.
pub(crate) fn components(
    nodes: usize,
    edges: impl IntoIterator<Item = (usize, usize)>,
) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), ()>::with_capacity(nodes, 0);
    (0..nodes).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges.into_iter().map(|(from, to)| (from as u32, to as u32)));
    let components = petgraph::algo::kosaraju_scc(&graph).into_iter();
    components.map(|members| members.into_iter().map(NodeIndex::index).collect()).collect()
}
