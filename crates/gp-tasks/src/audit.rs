//! Finding known labels that the rest of the graph contradicts.

use gp_batch::{Auto, PredictError};
use gp_graph::{ClassId, Components, Graph, Labels, NodeId, Run};
use rand::seq::SliceRandom;

use crate::TaskError;

/// A fold costs a run. Small jobs get more of them, until each hides too little to matter.
const FEWEST_FOLDS: usize = 5;
const MOST_FOLDS: usize = 20;
/// Folds are added while they take no more than this, in classes times nodes and edges.
const WORK: usize = 20_000_000;

/// What the other labels say about a known one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Finding {
    /// The node.
    pub node: NodeId,
    /// The label that it was given.
    pub label: ClassId,
    /// The likeliest class without that label. It is the label itself when nothing speaks against it.
    pub suggested: ClassId,
    /// The probability of the suggested class.
    pub confidence: f32,
    /// The probability of the likeliest other class, as a share of that and the label's together.
    /// Above one half, the label is contradicted.
    pub suspicion: f32,
}

impl Finding {
    /// Whether another class is likelier than the label.
    pub fn is_contradicted(&self) -> bool {
        self.suggested != self.label
    }
}

/// Judges the known labels, each by a run of the default method that has not seen it, and lists them worst first.
///
/// Labels are hidden in 5 to 20 folds, which spread each class evenly. A label has no finding when
/// no other is connected to it. The only label of a class is always contradicted,
/// which is how a misspelt class shows.
///
/// # Errors
/// When no label is known, the labels do not fit the graph, or the job is too large or cancelled.
pub fn audit(graph: &Graph, known: &Labels, run: &Run) -> Result<Vec<Finding>, TaskError> {
    let mut deck: Vec<_> = known.known().collect();
    match deck.len() {
        0 => return Err(PredictError::NoLabels.into()),
        1 => return Ok(Vec::new()),
        _ => deck.shuffle(&mut run.seed.child("audit", 0).stream()),
    }
    deck.sort_by_key(|&(_, class)| class);
    let work = (graph.node_count() + graph.edge_count()).saturating_mul(known.class_count());
    let folds = (WORK / work.max(1)).clamp(FEWEST_FOLDS, MOST_FOLDS).min(deck.len());

    let folds = deal(&deck, folds, &Components::of(graph));
    let mut findings = Auto.cross_predict(graph, known, &folds, run, |node, probabilities| {
        judge(node, known[node].expect("only known nodes are dealt"), probabilities)
    })?;
    findings.sort_by(|a, b| b.suspicion.total_cmp(&a.suspicion).then(a.node.cmp(&b.node)));
    Ok(findings)
}

/// Sorted folds, which take the labels in turn. No component has all of several labels in one.
fn deal(deck: &[(NodeId, ClassId)], count: usize, components: &Components) -> Vec<Vec<NodeId>> {
    let mut cards =
        Vec::from_iter(deck.iter().zip((0..count).cycle()).map(|(card, fold)| (card.0, fold)));
    cards.sort_unstable_by_key(|&(node, _)| (components.containing(node), node));
    let mut folds = vec![Vec::new(); count];
    for together in
        cards.chunk_by_mut(|a, b| components.containing(a.0) == components.containing(b.0))
    {
        if together.len() > 1 && together.iter().all(|card| card.1 == together[0].1) {
            // Not to the next fold, which may have the only other label of its class.
            together[0].1 = (together[0].1 + count / 2) % count;
        }
        together.iter().for_each(|&(node, fold)| folds[fold].push(node));
    }
    folds.iter_mut().for_each(|fold| fold.sort_unstable());
    folds
}

fn judge(node: NodeId, label: ClassId, probabilities: &[f32]) -> Finding {
    let others = (0..probabilities.len()).map(ClassId::new).filter(|&class| class != label);
    let likelier = |best: (ClassId, f32), class: ClassId| {
        if probabilities[class] > best.1 { (class, probabilities[class]) } else { best }
    };
    let (own, rival) = ((label, probabilities[label]), others.fold((label, 0.0), likelier));
    let (suggested, confidence) = if rival.1 > own.1 { rival } else { own };
    Finding { node, label, suggested, confidence, suspicion: rival.1 / (rival.1 + own.1) }
}
