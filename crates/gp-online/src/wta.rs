//! The weighted tree algorithm (chapter 3 of the thesis).

use std::cmp::Ordering;

use gp_graph::{ClassId, NodeId, memory};
use gp_trees::{Forest, Line, Resistance};

use crate::learner::{is_news, lowest};
use crate::marks::Marks;
use crate::spans::Spans;
use crate::{Learner, OnlineError};

/// Predicts the label of the revealed node that is nearest, in resistance, on the forest's
/// [`Line`]. A tie goes to the lower class.
///
/// # Guarantee
/// [`bounds::wta`](crate::bounds::wta), for any number of classes.
///
/// # Complexity
/// A step reads a few words of a 64-way tree. With weights, and only between two different labels,
/// it also adds up `O(log gap)` resistances. Memory is 8 bytes a node, and 17 with weights.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", sections 3.4 and 3.6.
///
/// # Example
/// ```
/// use gp_online::gp_graph::{ClassId, NodeId};
/// use gp_online::gp_trees::Forest;
/// use gp_online::{Learner, Wta};
///
/// let parents = [None, Some(NodeId(0)), Some(NodeId(1))];
/// let mut learner = Wta::new(&Forest::from_parents(&parents, Some(&[1.0, 1.0, 4.0]))?);
/// learner.reveal(NodeId(0), ClassId::new(0))?;
/// learner.reveal(NodeId(2), ClassId::new(1))?;
/// assert_eq!(learner.predict(NodeId(1)), Some(ClassId::new(1))); // 1/4 away, against 1.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Wta {
    places: Vec<u32>,
    /// By place. A marked place without a class stands before and after each tree.
    classes: Vec<Option<ClassId>>,
    marks: Marks,
    /// The resistance from each place to the next, unless all are equal.
    links: Option<Spans<f64>>,
}

impl Wta {
    /// A learner that knows no label yet.
    pub fn new(forest: &Forest) -> Self {
        let line = Line::of(forest);
        let length = forest.node_count() + forest.roots().count() + 1;
        let resistance = Resistance::fitting(forest.weights());
        let mut places = memory::zeroed(forest.node_count());
        let mut marks = Marks::new(length);
        let mut links = forest.weights().map(|_| Spans::with_capacity(length));
        let mut push_link = |link| links.iter_mut().for_each(|links| links.push(link));
        let (mut place, mut starts_tree) = (0, true);
        for (rank, &node) in line.nodes().iter().enumerate() {
            if starts_tree {
                marks.insert(place);
                push_link(0.0);
                place += 1;
            }
            let link = line.link_after(rank);
            push_link(link.map_or(0.0, |weight| resistance.of(weight)));
            (places[node], place, starts_tree) = (place as u32, place + 1, link.is_none());
        }
        marks.insert(place);
        Self { places, classes: memory::filled(length, None), marks, links }
    }
}

impl Learner for Wta {
    #[inline]
    fn predict(&mut self, node: NodeId) -> Option<ClassId> {
        let place = *self.places.get(node.index())? as usize;
        if let known @ Some(_) = self.classes[place] {
            return known;
        }
        let (before, after) = (self.marks.before(place), self.marks.after(place));
        let (left, right) = (self.classes[before], self.classes[after]);
        if left == right || left.is_none() || right.is_none() {
            return left.or(right);
        }
        let order = match &self.links {
            Some(links) => {
                Resistance::compare(links.total(before..place), links.total(place..after))
            }
            None => (place - before).cmp(&(after - place)),
        };
        match order {
            Ordering::Less => left,
            Ordering::Equal => lowest(left, right),
            Ordering::Greater => right,
        }
    }

    #[inline]
    fn reveal(&mut self, node: NodeId, class: ClassId) -> Result<(), OnlineError> {
        OnlineError::check_node(node, self.places.len())?;
        let place = self.places[node] as usize;
        if is_news(node, self.classes[place], class)? {
            self.classes[place] = Some(class);
            self.marks.insert(place);
        }
        Ok(())
    }
}
