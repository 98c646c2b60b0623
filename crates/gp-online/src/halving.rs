//! The Halving algorithm on the labellings of least cut (section 2.4.1 of the thesis).

use gp_graph::{ClassId, Graph, NodeId};
use gp_trees::Forest;

use crate::learner::is_news;
use crate::{Learner, OnlineError};

/// Counts whose logarithms are this close are equal.
const TIE: f64 = 1e-9;

/// Takes the majority among the labellings that fit the revealed labels with the fewest cut edges.
///
/// Each class runs against the rest, and the lowest with a strict majority is predicted. Weights
/// play no part.
///
/// # Guarantee
/// [`bounds::halving`](crate::bounds::halving).
///
/// # Complexity
/// A prediction visits the hidden nodes that the node reaches, once a class: `O(n)` at worst.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 2.4.1.
///
/// # Example
/// ```
/// use gp_online::gp_graph::{ClassId, NodeId};
/// use gp_online::gp_trees::Forest;
/// use gp_online::{Halving, Learner};
///
/// let parents = [None, Some(0), Some(1), Some(2)].map(|parent| parent.map(NodeId));
/// let mut learner = Halving::new(&Forest::from_parents(&parents, None)?);
/// learner.reveal(NodeId(0), ClassId::new(0))?;
/// learner.reveal(NodeId(3), ClassId::new(1))?;
/// // Two of the three ways to cut this path once leave node 2 with node 3.
/// assert_eq!(learner.predict(NodeId(2)), Some(ClassId::new(1)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Halving {
    tree: Graph,
    revealed: Vec<Option<ClassId>>,
}

/// The least cut of some labellings, and the logarithm of the number that have it.
#[derive(Debug, Clone, Copy, Default)]
struct Least {
    cut: u32,
    ways: f64,
}

impl Least {
    /// The labellings of either set.
    fn or(self, other: Self) -> Self {
        if self.cut != other.cut {
            return if self.cut < other.cut { self } else { other };
        }
        let ways = self.ways.max(other.ways) + (-(self.ways - other.ways).abs()).exp().ln_1p();
        Self { ways, ..self }
    }
}

impl Halving {
    /// A learner that knows no label yet.
    pub fn new(forest: &Forest) -> Self {
        Self { tree: forest.to_graph(), revealed: vec![None; forest.node_count()] }
    }

    /// The nodes that `start` reaches without passing a revealed one, each with its parent's index.
    fn region(&self, start: NodeId) -> Vec<(NodeId, usize)> {
        let mut region = vec![(start, 0)];
        let mut index = 0;
        while let Some(&(node, parent)) = region.get(index) {
            if self.revealed[node].is_none() {
                let back = region[parent].0;
                let onwards = self.tree.neighbors(node).iter().filter(|&&next| next != back);
                region.extend(onwards.map(|&next| (next, index)));
            }
            index += 1;
        }
        region
    }

    fn claims(&self, region: &[(NodeId, usize)], class: ClassId) -> bool {
        // For each node, the labellings below it when it is outside the class and when it is inside.
        let mut below = vec![[Least::default(); 2]; region.len()];
        for (index, &(node, parent)) in region.iter().enumerate().skip(1).rev() {
            for side in 0..2 {
                let (same, other) = (below[index][side], below[index][1 - side]);
                let child = match self.revealed[node] {
                    Some(own) => Least { cut: u32::from((own == class) != (side == 1)), ways: 0.0 },
                    None => same.or(Least { cut: other.cut + 1, ..other }),
                };
                below[parent][side].cut += child.cut;
                below[parent][side].ways += child.ways;
            }
        }
        let [outside, inside] = below[0];
        inside.cut < outside.cut || inside.cut == outside.cut && inside.ways > outside.ways + TIE
    }
}

impl Learner for Halving {
    fn predict(&mut self, node: NodeId) -> Option<ClassId> {
        self.revealed.get(node.index())?.or_else(|| {
            let region = self.region(node);
            let mut classes: Vec<_> = region.iter().filter_map(|at| self.revealed[at.0]).collect();
            classes.sort_unstable();
            classes.dedup();
            classes.into_iter().find(|&class| self.claims(&region, class))
        })
    }

    fn reveal(&mut self, node: NodeId, class: ClassId) -> Result<(), OnlineError> {
        OnlineError::check_node(node, self.revealed.len())?;
        is_news(node, self.revealed[node], class)?;
        self.revealed[node] = Some(class);
        Ok(())
    }
}
