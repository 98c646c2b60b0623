//! The weighted tree algorithm (WTA) in batch form.

use std::num::NonZeroU8;
use std::ops::Range;

use gp_graph::{ClassId, GraphError, Labels, NodeId, memory};

use crate::preorder::Preorder;
use crate::resistance::{Resistance, TIE};
use crate::{Forest, TreeError};

/// For each node, the class of the known node that is nearest in resistance on the forest's
/// [`Line`](crate::Line), or `None` when its tree has no known node.
///
/// A known node keeps its class. A tie, to twelve digits, goes to the lower class. Resistances are
/// only ever added, outwards from each known node, so a very light edge blurs no distance but those
/// that cross it.
///
/// # Complexity
/// `O(nodes)` time and memory.
///
/// # Errors
/// When `known` has another number of nodes than the forest.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 3.4.
///
/// # Example
/// ```
/// use gp_trees::gp_graph::{ClassId, Labels, NodeId};
/// use gp_trees::{Forest, nearest_labels};
///
/// let parents = [None, Some(NodeId(0)), Some(NodeId(1))];
/// let path = Forest::from_parents(&parents, Some(&[1.0, 1.0, 4.0]))?;
/// let classes = nearest_labels(&path, &Labels::from_known(3, [(0, 0), (2, 1)])?)?;
/// assert_eq!(classes[1], Some(ClassId::new(1))); // Node 2 is 1/4 away, and node 0 is 1 away.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn nearest_labels(forest: &Forest, known: &Labels) -> Result<Vec<Option<ClassId>>, TreeError> {
    let (labelled, nodes) = (known.node_count(), forest.node_count());
    if labelled != nodes {
        return Err(GraphError::SizeMismatch { labelled, nodes }.into());
    }
    let known: Vec<_> = known.known().collect();
    Ok(NearestLabels::on(forest).find(&known, forest.nodes()))
}

/// A forest laid out once, to find the [`nearest_labels`] for several sets of known nodes.
///
/// # Complexity
/// `O(nodes)` to lay out. A search takes `O(nodes)` too, however few nodes it is asked about.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 3.4.
///
/// # Example
/// ```
/// use gp_trees::gp_graph::{ClassId, NodeId};
/// use gp_trees::{Forest, NearestLabels};
///
/// let parents = [None, Some(0), Some(1), Some(2)].map(|parent| parent.map(NodeId));
/// let path = Forest::from_parents(&parents, None)?;
/// let (a, b) = (ClassId::new(0), ClassId::new(1));
/// let found = NearestLabels::on(&path).find(&[(NodeId(0), a), (NodeId(3), b)], path.nodes());
/// assert_eq!(found, [a, a, b, b].map(Some));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct NearestLabels {
    places: Vec<u32>,
    /// The places of each tree.
    trees: Vec<Range<usize>>,
    /// The resistance just before each place, unless all are equal.
    links: Option<Vec<f64>>,
}

impl NearestLabels {
    /// Lays out `forest`, in linear time.
    pub fn on(forest: &Forest) -> Self {
        let preorder = Preorder::of(forest);
        let links = forest.weights().map(|weights| {
            let (resistance, mut links) =
                (Resistance::fitting(Some(weights)), preorder.links(forest));
            links.iter_mut().for_each(|link| *link = resistance.of(*link));
            links
        });
        let trees = forest.roots().map(|root| preorder.span(root)).collect();
        Self { places: preorder.places, trees, links }
    }

    /// The nearest of the `known` labels for each node asked `about`. A node that is listed twice
    /// has its later class.
    ///
    /// # Panics
    /// When a node is not in the forest.
    pub fn find(
        &self,
        known: &[(NodeId, ClassId)],
        about: impl ExactSizeIterator<Item = NodeId>,
    ) -> Vec<Option<ClassId>> {
        // With a byte for each class, far more of the line stays in the cache.
        let narrow = |&(node, class): &(NodeId, ClassId)| {
            Some((node, NonZeroU8::new(u8::try_from(class.index() + 1).ok()?)?))
        };
        match known.iter().map(narrow).collect::<Option<Vec<_>>>() {
            Some(known) => {
                self.answer(&known, about, |byte| ClassId::new(usize::from(byte.get()) - 1))
            }
            None => self.answer(known, about, |class| class),
        }
    }

    fn answer<C: Copy + Ord>(
        &self,
        known: &[(NodeId, C)],
        about: impl ExactSizeIterator<Item = NodeId>,
        widen: impl Fn(C) -> ClassId,
    ) -> Vec<Option<ClassId>> {
        let mut line = memory::filled(self.places.len(), None);
        known.iter().for_each(|&(node, class)| line[self.places[node] as usize] = Some(class));
        for tree in self.trees.iter().cloned() {
            match &self.links {
                Some(links) => {
                    spread(&mut line, tree, |gap, tie| split_by_resistance(links, gap, tie))
                }
                None => spread(&mut line, tree, split_in_half),
            }
        }
        let (line, places) = (&line[..], &self.places[..]);
        memory::collect(about.map(move |node| line[places[node] as usize].map(&widen)))
    }
}

/// Fills in the unknown places of one tree. For a gap between two classes, `split` gives the first
/// place that takes the class on the right.
fn spread<C: Copy + Ord>(
    line: &mut [Option<C>],
    tree: Range<usize>,
    split: impl Fn(Range<usize>, bool) -> usize,
) {
    let (mut left, mut start) = (None, tree.start);
    while let Some(length) = line[start..tree.end].iter().position(Option::is_some) {
        let end = start + length;
        let right = line[end];
        let middle =
            if left.is_none() || left == right { start } else { split(start..end, left < right) };
        line[start..middle].fill(left);
        line[middle..end].fill(right);
        (left, start) = (right, end + 1);
    }
    line[start..tree.end].fill(left);
}

fn split_in_half(gap: Range<usize>, tie_goes_left: bool) -> usize {
    gap.start + (gap.len() + usize::from(tie_goes_left)) / 2
}

/// Grows both sides into the gap, always the one whose next place is nearer to its known node.
/// `links[place]` is the resistance just before `place`.
fn split_by_resistance(links: &[f64], mut gap: Range<usize>, tie_goes_left: bool) -> usize {
    let favour = if tie_goes_left { 1.0 + TIE } else { 1.0 - TIE };
    let (mut from_left, mut from_right) = (links[gap.start], links[gap.end]);
    while !gap.is_empty() {
        if from_left < from_right * favour {
            gap.start += 1;
            from_left += links[gap.start];
        } else {
            gap.end -= 1;
            from_right += links[gap.end];
        }
    }
    gap.start
}
