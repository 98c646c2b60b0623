//! The graph Perceptron (GPA) of Herbster, Pontil and Wainer.

mod batch;
#[cfg(feature = "solver")]
mod solver;
mod tree;

use gp_graph::{ClassId, NodeId};
use gp_trees::Forest;

use crate::learner::is_news;
use crate::{Learner, OnlineError};
pub use batch::{PerceptronLabels, perceptron_labels};
#[cfg(feature = "solver")]
pub use solver::GraphKernel;
pub use tree::TreeKernel;

/// The kernel `L⁺ + 11ᵀ` of each component, with the weights divided by their mean. A [`Perceptron`]
/// takes only the kernels of this crate.
pub trait Kernel {
    /// A signed sum of columns.
    type Sum: Clone;

    /// The sum of no columns.
    fn zero(&self) -> Self::Sum;
    /// The memory that a sum takes.
    fn bytes_per_sum(&self) -> usize;
    /// Adds the column of `node` to some sums, each time with a sign; to none, if it fails.
    fn add(&self, node: NodeId, sums: &mut [(&mut Self::Sum, f64)]) -> Result<(), OnlineError>;
    /// One entry of a sum. It is exactly 0 when it is within rounding of that.
    fn score(&self, sum: &Self::Sum, node: NodeId) -> f64;
}

/// The kernel Perceptron with the kernel `L⁺ + 11ᵀ`, where `L⁺` is the pseudoinverse of the
/// Laplacian and the weights are divided by their mean.
///
/// Each class runs against the rest, and learns from a node when its score has the wrong sign or is
/// zero. The lowest class with a positive score is predicted. Components are learnt apart.
///
/// # Guarantee
/// [`bounds::perceptron`](crate::bounds::perceptron).
///
/// # Complexity
/// For each class, a node takes 16 bytes. On a forest of `n` nodes, a step takes `O(log² n)` time a
/// class. On a graph, an update takes a solve in the Laplacian.
///
/// # Reference
/// M. Herbster, M. Pontil and L. Wainer, "Online learning over graphs", ICML 2005. For this kernel,
/// see F. Vitale, "Fast Learning on Graphs", section 3.7, after M. Herbster and M. Pontil,
/// "Prediction on a graph with the Perceptron".
///
/// # Example
/// ```
/// use gp_online::gp_graph::{ClassId, NodeId};
/// use gp_online::gp_trees::Forest;
/// use gp_online::{Learner, Perceptron};
///
/// let parents = [None, Some(0), Some(1), Some(2)].map(|parent| parent.map(NodeId));
/// let mut learner = Perceptron::on_forest(&Forest::from_parents(&parents, None)?);
/// learner.reveal(NodeId(0), ClassId::new(0))?;
/// learner.reveal(NodeId(3), ClassId::new(1))?;
/// assert_eq!(learner.predict(NodeId(2)), Some(ClassId::new(1))); // The nearer end of the path.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Perceptron<K: Kernel> {
    kernel: K,
    revealed: Vec<Option<ClassId>>,
    /// The classes in ascending order, with their sums. Classes 0 and 1 are always there.
    classes: Vec<(ClassId, K::Sum)>,
    /// The sum that a class has when no node has had it yet.
    unseen: K::Sum,
}

impl Perceptron<TreeKernel> {
    /// The Perceptron on a forest. For each class a step takes `O(log² n)` time, and a node 16 bytes.
    pub fn on_forest(forest: &Forest) -> Self {
        Self::with(TreeKernel::new(forest), forest.node_count())
    }
}

impl<K: Kernel> Perceptron<K> {
    fn with(kernel: K, nodes: usize) -> Self {
        let classes = (0..2).map(|class| (ClassId::new(class), kernel.zero())).collect();
        Self { revealed: vec![None; nodes], classes, unseen: kernel.zero(), kernel }
    }
}

impl<K: Kernel> Learner for Perceptron<K> {
    fn predict(&mut self, node: NodeId) -> Option<ClassId> {
        self.revealed.get(node.index())?.or_else(|| {
            let mut classes = self.classes.iter();
            classes.find(|(_, sum)| self.kernel.score(sum, node) > 0.0).map(|&(class, _)| class)
        })
    }

    fn reveal(&mut self, node: NodeId, class: ClassId) -> Result<(), OnlineError> {
        OnlineError::check_node(node, self.revealed.len())?;
        if !is_news(node, self.revealed[node], class)? {
            return Ok(());
        }
        if let Err(place) = self.classes.binary_search_by_key(&class, |entry| entry.0) {
            OnlineError::check_classes(self.classes.len() + 1, self.kernel.bytes_per_sum())?;
            self.check_room_for(1)?;
            self.classes.insert(place, (class, self.unseen.clone()));
        }
        let signed = self.classes.iter_mut().map(|(own, sum)| (sum, sign(*own == class)));
        let mut wrong: Vec<_> = (signed.chain([(&mut self.unseen, -1.0)]))
            .filter(|(sum, sign)| self.kernel.score(sum, node) * sign <= 0.0)
            .collect();
        if !wrong.is_empty() {
            self.kernel.add(node, &mut wrong)?;
        }
        self.revealed[node] = Some(class);
        Ok(())
    }

    fn bytes_per_class(&self) -> usize {
        self.kernel.bytes_per_sum()
    }
}

fn sign(inside: bool) -> f64 {
    if inside { 1.0 } else { -1.0 }
}
