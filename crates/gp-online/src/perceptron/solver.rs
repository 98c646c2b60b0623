//! The Perceptron's kernel on any graph, a column at a time from the Laplacian solver.

use gp_graph::{Components, Graph, NodeId, Run};
use gp_resistance::{ResistanceError, Solver, System};

use super::{Kernel, Perceptron};
use crate::OnlineError;
use crate::weights::mean_weight;

const TOLERANCE: f64 = 1e-10;
/// A score below this share of the terms that it came from is zero.
const ROUNDING: f64 = 1e-9;

/// The kernel of [`Perceptron::on_graph`].
pub struct GraphKernel<'g> {
    solver: Solver<'g>,
    components: Components,
    nodes: usize,
    unit: f64,
}

impl<'g> Perceptron<GraphKernel<'g>> {
    /// The Perceptron on a graph. A reveal fails when the solver does.
    ///
    /// # Complexity
    /// A prediction reads one number a class. An update solves one system in the Laplacian, and
    /// takes `O(nodes)` for each class that learns.
    ///
    /// # Errors
    /// When the solver refuses the graph, or the run is cancelled.
    ///
    /// # Reference
    /// As for the [`Perceptron`].
    ///
    /// # Example
    /// ```
    /// use gp_online::gp_graph::{ClassId, Graph, NodeId, Run};
    /// use gp_online::{Learner, Perceptron};
    ///
    /// let square = Graph::from_edges(4, [(0, 1), (1, 2), (2, 3), (3, 0)])?;
    /// let mut learner = Perceptron::on_graph(&square, &Run::default())?;
    /// learner.reveal(NodeId(0), ClassId::new(0))?;
    /// learner.reveal(NodeId(1), ClassId::new(1))?;
    /// assert_eq!(learner.predict(NodeId(2)), Some(ClassId::new(1))); // It is nearer to node 1.
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn on_graph(graph: &'g Graph, run: &Run) -> Result<Self, OnlineError> {
        let (nodes, unit) = (graph.node_count(), mean_weight(graph.edges()));
        let solver = System::new(graph).tolerance(TOLERANCE).solves(nodes / 10).prepare(run)?;
        Ok(Self::with(
            GraphKernel { solver, components: Components::of(graph), nodes, unit },
            nodes,
        ))
    }
}

impl Kernel for GraphKernel<'_> {
    /// For each node, its score and the sum of the sizes of the score's terms.
    type Sum = Vec<[f64; 2]>;

    fn zero(&self) -> Self::Sum {
        vec![[0.0; 2]; self.nodes]
    }

    fn bytes_per_sum(&self) -> usize {
        self.nodes * size_of::<[f64; 2]>()
    }

    fn add(&self, node: NodeId, sums: &mut [(&mut Self::Sum, f64)]) -> Result<(), OnlineError> {
        let mut source = vec![0.0; self.nodes];
        source[node] = self.unit;
        let column = match self.solver.solve(&source, 1, &Run::default()) {
            // The solver would advise another unit of weight, on which the kernel does not depend.
            Err(ResistanceError::Overflow) => return Err(OnlineError::KernelOverflow),
            solution => solution?.values,
        };
        let component = self.components.containing(node);
        let is_beside = |&other: &NodeId| self.components.containing(other) == component;
        for (sum, sign) in sums {
            for other in (0..self.nodes).map(NodeId::new).filter(is_beside) {
                let [score, size] = sum[other];
                sum[other] =
                    [score + *sign * (column[other] + 1.0), size + column[other].abs() + 1.0];
            }
        }
        Ok(())
    }

    fn score(&self, sum: &Self::Sum, node: NodeId) -> f64 {
        let [score, size] = sum[node];
        if score.abs() <= ROUNDING * size { 0.0 } else { score }
    }
}
