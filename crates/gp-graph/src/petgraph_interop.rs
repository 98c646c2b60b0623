//! To and from petgraph, and its visit traits, so that its algorithms run on a [`Graph`] as it is.

use std::iter::{Copied, Map};
use std::ops::Range;
use std::slice;

use petgraph::Undirected;
use petgraph::graph::UnGraph;
use petgraph::visit::{
    Data, EdgeCount, EdgeIndexable, EdgeRef, GraphBase, GraphProp, IntoEdgeReferences, IntoEdges,
    IntoNeighbors, IntoNodeIdentifiers, IntoNodeReferences, NodeCompactIndexable, NodeCount,
    NodeIndexable, VisitMap, Visitable,
};

use crate::{Edge, EdgeId, Edges, Graph, GraphError, IncidentEdges, NodeId};

impl Graph {
    /// Copies any petgraph graph, under the rules of [`Graph::from_weighted_edges`].
    ///
    /// Directions are dropped, and a node's id is its petgraph index.
    ///
    /// # Complexity
    /// `O(nodes + edges)`.
    ///
    /// # Errors
    /// When `weight` returns a negative or non-finite number.
    ///
    /// # Example
    /// ```
    /// use gp_graph::Graph;
    ///
    /// let arcs = petgraph::graph::DiGraph::<(), ()>::from_edges([(0, 1), (1, 0), (1, 2)]);
    /// let graph = Graph::from_petgraph(&arcs, |_| 1.0)?;
    /// assert_eq!(graph, Graph::from_edges(3, [(0, 1), (1, 2)])?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_petgraph<G: IntoEdgeReferences + NodeIndexable>(
        graph: G,
        mut weight: impl FnMut(G::EdgeRef) -> f64,
    ) -> Result<Self, GraphError> {
        let edges = graph
            .edge_references()
            .map(|e| (graph.to_index(e.source()), graph.to_index(e.target()), weight(e)));
        Self::from_weighted_edges(graph.node_bound(), edges)
    }

    /// A petgraph graph with the same node and edge numbers.
    ///
    /// # Complexity
    /// `O(nodes + edges)`.
    ///
    /// # Example
    /// ```
    /// use gp_graph::Graph;
    ///
    /// let copy = Graph::from_weighted_edges(3, [(0, 1, 2.0), (1, 2, 0.5)])?.to_petgraph();
    /// assert_eq!(copy.node_count(), 3);
    /// assert!(copy.edge_weights().eq(&[2.0, 0.5]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_petgraph(&self) -> UnGraph<(), f64> {
        let mut graph = UnGraph::with_capacity(self.node_count(), self.edge_count());
        for _ in self.nodes() {
            graph.add_node(());
        }
        graph.extend_with_edges(self.edges().map(|e| (e.source.0, e.target.0, e.weight)));
        graph
    }
}

/// To petgraph an edge is known by its two ends, lower first, which takes no index to find.
type Ends = (NodeId, NodeId);

impl EdgeRef for Edge {
    type NodeId = NodeId;
    type EdgeId = Ends;
    type Weight = f64;

    fn source(&self) -> NodeId {
        self.source
    }

    fn target(&self) -> NodeId {
        self.target
    }

    fn weight(&self) -> &f64 {
        &self.weight
    }

    fn id(&self) -> Ends {
        (self.source.min(self.target), self.source.max(self.target))
    }
}

impl GraphBase for Graph {
    type NodeId = NodeId;
    type EdgeId = Ends;
}

impl Data for Graph {
    type NodeWeight = ();
    type EdgeWeight = f64;
}

impl GraphProp for Graph {
    type EdgeType = Undirected;
}

impl NodeCount for Graph {
    fn node_count(&self) -> usize {
        self.node_count()
    }
}

impl EdgeCount for Graph {
    fn edge_count(&self) -> usize {
        self.edge_count()
    }
}

impl NodeIndexable for Graph {
    fn node_bound(&self) -> usize {
        self.node_count()
    }

    fn to_index(&self, node: NodeId) -> usize {
        node.index()
    }

    fn from_index(&self, index: usize) -> NodeId {
        NodeId::new(index)
    }
}

impl NodeCompactIndexable for Graph {}

impl EdgeIndexable for Graph {
    fn edge_bound(&self) -> usize {
        self.edge_count()
    }

    fn to_index(&self, (a, b): Ends) -> usize {
        self.edge_id(a, b).expect("the ends of an edge of this graph").index()
    }

    fn from_index(&self, index: usize) -> Ends {
        self.edge(EdgeId(index)).expect("an index below the edge count").id()
    }
}

impl IntoNodeIdentifiers for &Graph {
    type NodeIdentifiers = Map<Range<usize>, fn(usize) -> NodeId>;

    fn node_identifiers(self) -> Self::NodeIdentifiers {
        (0..self.node_count()).map(NodeId::new)
    }
}

impl IntoNodeReferences for &Graph {
    type NodeRef = (NodeId, ());
    type NodeReferences = Map<Range<usize>, fn(usize) -> (NodeId, ())>;

    fn node_references(self) -> Self::NodeReferences {
        (0..self.node_count()).map(|index| (NodeId::new(index), ()))
    }
}

impl<'a> IntoNeighbors for &'a Graph {
    type Neighbors = Copied<slice::Iter<'a, NodeId>>;

    fn neighbors(self, node: NodeId) -> Self::Neighbors {
        Graph::neighbors(self, node).iter().copied()
    }
}

impl<'a> IntoEdgeReferences for &'a Graph {
    type EdgeRef = Edge;
    type EdgeReferences = Edges<'a>;

    fn edge_references(self) -> Edges<'a> {
        Graph::edges(self)
    }
}

impl<'a> IntoEdges for &'a Graph {
    type Edges = IncidentEdges<'a>;

    fn edges(self, node: NodeId) -> IncidentEdges<'a> {
        self.edges_at(node)
    }
}

impl VisitMap<NodeId> for Vec<bool> {
    fn visit(&mut self, node: NodeId) -> bool {
        !std::mem::replace(&mut self[node], true)
    }

    fn is_visited(&self, node: &NodeId) -> bool {
        self[*node]
    }

    fn unvisit(&mut self, node: NodeId) -> bool {
        std::mem::replace(&mut self[node], false)
    }
}

impl Visitable for Graph {
    type Map = Vec<bool>;

    fn visit_map(&self) -> Vec<bool> {
        vec![false; self.node_count()]
    }

    fn reset_map(&self, map: &mut Vec<bool>) {
        map.clear();
        map.resize(self.node_count(), false);
    }
}
