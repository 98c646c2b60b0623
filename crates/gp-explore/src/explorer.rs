//! The protocol of section 5.2: choose, reveal, predict, learn.

use std::collections::HashMap;

use gp_graph::{MAX_NODES, NodeId};

use crate::{Source, Strategy};

/// One prediction and its outcome.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step<I, L> {
    /// The visited node that the strategy chose.
    pub from: I,
    /// Its neighbour that the source revealed.
    pub node: I,
    /// The prediction for `node`.
    pub predicted: L,
    /// The true label of `node`.
    pub label: L,
}

type StepOf<S> = Step<<S as Source>::Id, <S as Source>::Label>;

/// Stands between a [`Source`] and a [`Strategy`].
///
/// The strategy never meets the source or its ids. It hears of visited nodes alone, numbered from 0
/// in the order of their visits.
///
/// # Complexity
/// An id, a label and a cursor for each visited node, and no edges. Over a whole walk, each node's
/// neighbours are read twice: once on arrival, and once by its cursor.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 5.2.
///
/// # Example
/// ```
/// use gp_explore::gp_graph::{Graph, NodeId};
/// use gp_explore::{Cga, Explorer, Stored};
///
/// let (edge, labels) = (Graph::from_edges(2, [(0, 1)])?, [Some("red"), Some("blue")]);
/// let source = Stored::new(&edge, &labels)?;
/// let mut explorer = Explorer::new(source, Cga::default(), NodeId(0), "red");
/// let step = explorer.step()?.expect("node 1 is unvisited");
/// assert_eq!((step.node, step.predicted, step.label), (NodeId(1), "red", "blue"));
/// assert_eq!(explorer.step()?, None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Explorer<S: Source, W> {
    source: S,
    strategy: W,
    numbers: Numbers<S>,
    ids: Vec<S::Id>,
    labels: Vec<S::Label>,
    /// For each node, the rank before which all its neighbours are visited.
    cursors: Vec<usize>,
    /// The chosen node and the revealed one, while the label of the second is awaited.
    pending: Option<(NodeId, S::Id)>,
    edges: Vec<(NodeId, f64)>,
}

impl<S: Source, W: Strategy<S::Label>> Explorer<S, W> {
    /// Begins at `start`, whose label is given. `strategy` must not have been used before.
    pub fn new(source: S, strategy: W, start: S::Id, label: S::Label) -> Self {
        let numbers = Numbers { indexed: Vec::new(), hashed: HashMap::new() };
        let (ids, labels, cursors, edges) = Default::default();
        let mut explorer =
            Self { source, strategy, numbers, ids, labels, cursors, pending: None, edges };
        explorer.visit(start, label);
        explorer
    }

    /// Visits one more node, predicting the label of the node that led to it. Returns `None` when
    /// every node within reach is visited, or [`MAX_NODES`] are.
    ///
    /// # Errors
    /// Those of the source. The next call takes the step up where it failed.
    pub fn step(&mut self) -> Result<Option<StepOf<S>>, S::Error> {
        let Some(arrival) = self.arrive()? else { return Ok(None) };
        let predicted = arrival.label_behind().clone();
        arrival.predict(predicted).map(Some)
    }

    /// The first half of a [`step`](Self::step), for those who predict by a rule of their own.
    /// Until a prediction succeeds, every call arrives at the same node.
    ///
    /// # Errors
    /// Those of the source.
    pub fn arrive(&mut self) -> Result<Option<Arrival<'_, S, W>>, S::Error> {
        if self.pending.is_none() {
            let Some((from, id)) = self.choose()? else { return Ok(None) };
            self.read_edges(from, &id)?;
            self.pending = Some((from, id));
        }
        Ok(self.pending.clone().map(|(from, id)| Arrival { explorer: self, from, id }))
    }

    /// The labels of the visited nodes, in the order of their visits.
    pub fn labels(&self) -> &[S::Label] {
        &self.labels
    }

    /// The source, to read it or to mend it after a failure.
    pub fn source_mut(&mut self) -> &mut S {
        &mut self.source
    }

    fn choose(&mut self) -> Result<Option<(NodeId, S::Id)>, S::Error> {
        if self.ids.len() == MAX_NODES {
            return Ok(None);
        }
        while let Some(from) = self.strategy.propose() {
            let (id, cursor) = (&self.ids[from], &mut self.cursors[from]);
            while let Some(next) = self.source.neighbor(id, *cursor)? {
                if self.numbers.of(&next).is_none() {
                    return Ok(Some((from, next)));
                }
                *cursor += 1;
            }
            self.strategy.retire(from);
        }
        Ok(None)
    }

    fn read_edges(&mut self, from: NodeId, id: &S::Id) -> Result<(), S::Error> {
        let Self { source, numbers, edges, .. } = self;
        edges.clear();
        source.edges(id, |other, weight| edges.extend(numbers.of(other).map(|n| (n, weight))))?;
        // Strategies rely on the visited nodes being connected, even over a one-way link.
        if !edges.iter().any(|edge| edge.0 == from) {
            edges.push((from, 1.0));
        }
        Ok(())
    }

    fn visit(&mut self, id: S::Id, label: S::Label) {
        self.numbers.insert(&id, NodeId::new(self.ids.len()));
        self.ids.push(id);
        self.labels.push(label);
        self.cursors.push(0);
        self.strategy.visit(&self.labels, &self.edges);
    }
}

/// A node whose edges to visited nodes are known, and whose label is not yet.
pub struct Arrival<'e, S: Source, W> {
    explorer: &'e mut Explorer<S, W>,
    from: NodeId,
    id: S::Id,
}

impl<S: Source, W: Strategy<S::Label>> Arrival<'_, S, W> {
    /// The node's place in the order of visits. The start has 0.
    pub fn number(&self) -> NodeId {
        NodeId::new(self.explorer.ids.len())
    }

    /// The numbers of its visited neighbours, and the weights of the edges to them.
    pub fn edges(&self) -> &[(NodeId, f64)] {
        &self.explorer.edges
    }

    /// The label of the node that led here.
    pub fn label_behind(&self) -> &S::Label {
        &self.explorer.labels[self.from]
    }

    /// Ends the step: makes the prediction, and learns the label.
    ///
    /// # Errors
    /// Those of the source.
    pub fn predict(self, predicted: S::Label) -> Result<StepOf<S>, S::Error> {
        let Self { explorer, from, id } = self;
        let label = explorer.source.label(&id, &predicted)?;
        explorer.pending = None;
        explorer.cursors[from] += 1;
        explorer.visit(id.clone(), label.clone());
        Ok(Step { from: explorer.ids[from].clone(), node: id, predicted, label })
    }
}

/// The place of each visited node in the order of visits.
struct Numbers<S: Source> {
    indexed: Vec<NodeId>,
    hashed: HashMap<S::Id, NodeId>,
}

const UNVISITED: NodeId = NodeId(u32::MAX);

impl<S: Source> Numbers<S> {
    #[inline]
    fn of(&self, id: &S::Id) -> Option<NodeId> {
        match S::index(id) {
            Some(index) => self.indexed.get(index).copied().filter(|&number| number != UNVISITED),
            None => self.hashed.get(id).copied(),
        }
    }

    fn insert(&mut self, id: &S::Id, number: NodeId) {
        if let Some(index) = S::index(id) {
            self.indexed.resize(self.indexed.len().max(index + 1), UNVISITED);
            self.indexed[index] = number;
        } else {
            self.hashed.insert(id.clone(), number);
        }
    }
}
