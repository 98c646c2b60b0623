//! TreeOpt (chapter 2 of the thesis) and Shazoo, its weighted form.
//!
//! The revealed nodes span a subtree. Its revealed nodes and its *forks*, the hidden nodes where it
//! branches, are the *hinges*; the paths between them are the *lines*. A line is a stretch of
//! consecutive slots of the [`Subtree`], so its ends and its resistances are found without a walk.

mod shortcuts;
mod signals;

use std::cmp::Ordering;
use std::ops::{Add, Range};

use gp_graph::{ClassId, GraphError, NodeId, memory};
use gp_trees::{Forest, Resistance, Subtree};

use crate::learner::{is_news, lowest};
use crate::marks::Marks;
use crate::spans::Spans;
use crate::{Learner, OnlineError};
use shortcuts::Shortcuts;
use signals::{Hinge, Signals};

/// Labels each fork as the least cuts do, and any other node as the nearer end of its line.
///
/// Each class runs against the rest. It claims a fork that is on its side of every least cut, and
/// another node when it claims the nearest end of the line that those cuts decide. Two claims meet
/// only at equal distances, where the lower class wins. Without a claim the prediction is `None`.
///
/// # Guarantee
/// [`bounds::tree_opt`](crate::bounds::tree_opt) on unit weights, and
/// [`bounds::shazoo`](crate::bounds::shazoo) otherwise.
///
/// # Complexity
/// With two classes and unit weights, a pass takes `O(min(forks, Φ)·Φ + n log D)` time for cut size
/// `Φ` and diameter `D`, and `O(n)` memory (Theorem 2.4). With weights, one label can change every
/// fork, at a cost of `O(n)`. More classes multiply the work and the memory at the forks.
///
/// # Reference
/// Vitale, Cesa-Bianchi, Gentile and Zappella, "See the tree through the lines: the Shazoo
/// algorithm", NIPS 2011.
///
/// For TreeOpt, F. Vitale, "Fast Learning on Graphs", sections 2.3 and 2.5.
///
/// # Example
/// ```
/// use gp_online::gp_graph::{ClassId, NodeId};
/// use gp_online::gp_trees::Forest;
/// use gp_online::{Learner, Shazoo};
///
/// let parents = [None, Some(NodeId(0)), Some(NodeId(0)), Some(NodeId(0))];
/// let mut learner = Shazoo::new(&Forest::from_parents(&parents, Some(&[1.0, 1.0, 1.0, 4.0]))?);
/// for (leaf, class) in [(1, 0), (2, 0), (3, 1)] {
///     learner.reveal(NodeId(leaf), ClassId::new(class))?;
/// }
/// assert_eq!(learner.predict(NodeId(0)), Some(ClassId::new(1))); // A cut of 2, not of 4.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Shazoo {
    forest: Forest,
    /// Classes in the order of their first appearance. Their ranks here stand for them below.
    classes: Vec<ClassId>,
    ranks: Vec<Option<u32>>,
    /// The revealed nodes, from which the state is rebuilt when the classes outgrow it.
    history: Vec<(NodeId, u32)>,
    shortcuts: Shortcuts,
    state: State,
}

impl Shazoo {
    /// Shazoo, which heeds the weights of `forest`.
    pub fn new(forest: &Forest) -> Self {
        Self::on(forest.clone())
    }

    /// TreeOpt, which takes every weight as 1.
    ///
    /// # Complexity
    /// That of [`Shazoo`] on unit weights.
    ///
    /// # Reference
    /// F. Vitale, "Fast Learning on Graphs", section 2.3 and Theorem 2.4.
    ///
    /// # Example
    /// ```
    /// use gp_online::gp_graph::{ClassId, NodeId};
    /// use gp_online::gp_trees::Forest;
    /// use gp_online::{Learner, Shazoo};
    ///
    /// let parents = [None, Some(NodeId(0)), Some(NodeId(0)), Some(NodeId(0))];
    /// let mut learner = Shazoo::tree_opt(&Forest::from_parents(&parents, None)?);
    /// for (leaf, class) in [(1, 0), (2, 0), (3, 1)] {
    ///     learner.reveal(NodeId(leaf), ClassId::new(class))?;
    /// }
    /// assert_eq!(learner.predict(NodeId(0)), Some(ClassId::new(0))); // One cut edge, not two.
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn tree_opt(forest: &Forest) -> Self {
        Self::on(forest.clone().with_unit_weights())
    }

    fn on(forest: Forest) -> Self {
        Self {
            classes: Vec::new(),
            ranks: Vec::new(),
            history: memory::with_capacity(forest.node_count()),
            shortcuts: Shortcuts::new(&forest),
            state: State::new(&forest, 2),
            forest,
        }
    }

    fn rank(&mut self, class: ClassId) -> Result<u32, OnlineError> {
        if let Some(&Some(rank)) = self.ranks.get(class.index()) {
            return Ok(rank);
        }
        let rank = self.classes.len();
        if rank == self.state.room {
            // Growing by half keeps all rebuilding within a constant factor of the last.
            let room = rank + rank.div_ceil(2);
            let bytes = self.forest.node_count() / 2 * self.state.signals.bytes_per_class();
            OnlineError::check_classes(rank + 1, bytes + bytes / 2)?;
            memory::check(3 * self.state.signals.capacity().0).map_err(GraphError::from)?;
            self.state = State::new(&self.forest, room);
            self.history.iter().for_each(|&(node, rank)| self.state.reveal(node, rank));
        }
        self.ranks.resize(self.ranks.len().max(class.index() + 1), None);
        self.ranks[class] = Some(rank as u32);
        self.classes.push(class);
        Ok(rank as u32)
    }
}

impl Learner for Shazoo {
    fn predict(&mut self, node: NodeId) -> Option<ClassId> {
        self.forest.parents().get(node.index())?;
        let slot = self.shortcuts.nearest_slot(&self.state.subtree, node)?;
        let [first, second] =
            self.state.claims(slot).map(|rank| Some(self.classes[rank? as usize]));
        lowest(first, second)
    }

    fn reveal(&mut self, node: NodeId, class: ClassId) -> Result<(), OnlineError> {
        OnlineError::check_node(node, self.forest.node_count())?;
        let known = match self.state.subtree.slot(node).and_then(|at| self.state.slots[at].hinge) {
            Some(Hinge::Known(rank)) => Some(self.classes[rank as usize]),
            _ => None,
        };
        if is_news(node, known, class)? {
            if let (bytes, true) = self.state.signals.capacity() {
                memory::check(2 * bytes).map_err(GraphError::from)?;
            }
            let rank = self.rank(class)?;
            self.history.push((node, rank));
            self.state.reveal(node, rank);
            if self.state.subtree.parent(node) == node {
                self.shortcuts.start_tree(node);
            }
        }
        Ok(())
    }
}

/// A node of the subtree. A hinge also describes the line above it.
#[derive(Debug, Clone, Copy, Default)]
struct Slot {
    hinge: Option<Hinge>,
    /// The slot of the hinge at the top of the line.
    upper: u32,
    /// The first slot below that hinge.
    start: u32,
}

/// Some consecutive edges.
#[derive(Debug, Clone, Copy)]
struct Stretch {
    resistance: f64,
    lightest: f64,
}

impl Default for Stretch {
    fn default() -> Self {
        Self { resistance: 0.0, lightest: f64::MAX }
    }
}

impl Add for Stretch {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let resistance = self.resistance + other.resistance;
        Self { resistance, lightest: self.lightest.min(other.lightest) }
    }
}

#[derive(Debug)]
struct State {
    subtree: Subtree,
    slots: Vec<Slot>,
    hinges: Marks,
    /// The edge above each slot, unless all weigh 1.
    edges: Option<Spans<Stretch>>,
    resistance: Resistance,
    signals: Box<dyn Signals>,
    /// The number of classes that the signals can tell apart.
    room: usize,
}

impl State {
    fn new(forest: &Forest, room: usize) -> Self {
        let nodes = forest.node_count();
        Self {
            subtree: Subtree::new(forest),
            slots: memory::with_capacity(nodes),
            hinges: Marks::new(nodes),
            edges: forest.weights().map(|_| Spans::with_capacity(nodes)),
            resistance: Resistance::fitting(forest.weights()),
            signals: signals::fitting(forest, room),
            room,
        }
    }

    #[inline]
    fn stretch(&self, slots: Range<usize>) -> Stretch {
        match &self.edges {
            Some(edges) => edges.total(slots),
            None => Stretch { resistance: slots.len() as f64, lightest: 1.0 },
        }
    }

    /// For a slot inside a line: the slot of the lower end, and the upper and the lower hinge.
    #[inline]
    fn line_through(&self, slot: usize) -> (usize, [Hinge; 2]) {
        let lower = self.hinges.after(slot);
        let ends = [self.slots[lower].upper as usize, lower];
        (lower, ends.map(|end| self.slots[end].hinge.expect("a line ends in hinges")))
    }

    /// The edges from the upper end of a line to `slot`, and from there to the `lower` end.
    #[inline]
    fn halves(&self, slot: usize, lower: usize) -> [Stretch; 2] {
        let start = self.slots[lower].start as usize;
        [self.stretch(start..slot + 1), self.stretch(slot + 1..lower + 1)]
    }

    /// The ranks of the classes that claim a slot.
    fn claims(&self, slot: usize) -> [Option<u32>; 2] {
        if let Some(hinge) = self.slots[slot].hinge {
            return [self.signals.claim(hinge), None];
        }
        let (lower, ends) = self.line_through(slot);
        let claims = ends.map(|end| self.signals.claim(end));
        if claims[0] == claims[1] {
            return claims;
        }
        let [above, below] = self.halves(slot, lower);
        let (near, far) = match Resistance::compare(above.resistance, below.resistance) {
            Ordering::Less => (0, 1),
            Ordering::Equal => return claims,
            Ordering::Greater => (1, 0),
        };
        [claims[near], claims[far].filter(|&rank| self.signals.is_undecided(ends[near], rank))]
    }

    /// Learns the class of a hidden node.
    fn reveal(&mut self, node: NodeId, rank: u32) {
        let (start, known) = (self.slots.len(), Hinge::Known(rank));
        let from = self.subtree.add(node);
        for &joined in self.subtree.joined() {
            self.slots.push(Slot::default());
            if let Some(edges) = &mut self.edges {
                let lightest = self.subtree.weight(joined);
                edges.push(Stretch { resistance: self.resistance.of(lightest), lightest });
            }
        }
        let end = self.slots.len();
        if start < end {
            let upper = from.unwrap_or(start) as u32;
            self.slots[end - 1] = Slot { hinge: Some(known), upper, start: start as u32 };
            self.hinges.insert(end - 1);
        }
        let Some(from) = from else { return };
        let hinge = self.slots[from].hinge.unwrap_or_else(|| self.split(from));
        let Hinge::Fork(fork) = hinge else { return };
        if start < end {
            self.signals.graft(fork, rank, self.stretch(start..end).lightest);
        } else {
            self.signals.reveal(fork, rank);
            self.slots[from].hinge = Some(known);
        }
    }

    /// Makes a fork of a slot inside a line.
    fn split(&mut self, slot: usize) -> Hinge {
        let (lower, ends) = self.line_through(slot);
        let caps = self.halves(slot, lower).map(|half| half.lightest);
        let fork = Hinge::Fork(self.signals.insert(ends, caps));
        let old = self.slots[lower];
        self.slots[slot] = Slot { hinge: Some(fork), ..old };
        self.slots[lower] = Slot { upper: slot as u32, start: slot as u32 + 1, ..old };
        self.hinges.insert(slot);
        fork
    }
}
