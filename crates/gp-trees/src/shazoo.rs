//! Shazoo in batch form. On unit weights it is TreeOpt.
//!
//! The known nodes span a subtree. Its known nodes and branching points are the *hinges*, and the
//! paths between them the *lines*. Least cuts are worked out on the hinges alone, once a class.

use std::cmp::Ordering;
use std::ops::Range;

use gp_graph::{ClassId, GraphError, Labels, NodeId, memory};

use crate::{Exact, ExactScale, Forest, Resistance, Subtree, TreeError};

/// For each node, the class that Shazoo predicts from `known`, or `None` when its tree has no known
/// node. For TreeOpt, pass a forest [with unit weights](Forest::with_unit_weights).
///
/// A class claims a branching point that lies on its side of every least cut between the class and
/// the rest. Any other node follows the nearer end, in resistance, of its line, or the farther when
/// the cuts leave the nearer undecided. Where no class has a claim, the one with the largest margin
/// is taken. Ties go to the lower class.
///
/// # Complexity
/// Time is `O(nodes + classes × known nodes)` and memory is linear.
///
/// # Errors
/// When `known` has another number of nodes than the forest.
///
/// # Reference
/// Vitale, Cesa-Bianchi, Gentile and Zappella, "See the tree through the lines: the Shazoo
/// algorithm", NIPS 2011. For TreeOpt, F. Vitale, "Fast Learning on Graphs", section 2.3.
///
/// # Example
/// ```
/// use gp_trees::gp_graph::{ClassId, Labels, NodeId};
/// use gp_trees::{Forest, shazoo_labels};
///
/// let parents = [None, Some(NodeId(0)), Some(NodeId(0)), Some(NodeId(0))];
/// let star = Forest::from_parents(&parents, Some(&[1.0, 1.0, 1.0, 4.0]))?;
/// let known = Labels::from_known(4, [(1, 0), (2, 0), (3, 1)])?;
/// // The least cut takes the two light edges, but without weights it takes the third.
/// assert_eq!(shazoo_labels(&star, &known)?[0], Some(ClassId::new(1)));
/// assert_eq!(shazoo_labels(&star.with_unit_weights(), &known)?[0], Some(ClassId::new(0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn shazoo_labels(forest: &Forest, known: &Labels) -> Result<Vec<Option<ClassId>>, TreeError> {
    let (labelled, nodes) = (known.node_count(), forest.node_count());
    if labelled != nodes {
        return Err(GraphError::SizeMismatch { labelled, nodes }.into());
    }
    let mut subtree = Subtree::new(forest);
    let skeleton = Skeleton::spanning(&mut subtree, known);
    let scale = ExactScale::fitting(forest);
    let verdicts = match scale.words() {
        1 => skeleton.verdicts::<1>(scale),
        2 => skeleton.verdicts::<2>(scale),
        3 | 4 => skeleton.verdicts::<4>(scale),
        _ => skeleton.verdicts::<{ ExactScale::MOST_WORDS }>(scale),
    };
    let mut classes = memory::filled(nodes, None);
    skeleton.label(&verdicts, Resistance::fitting(forest.weights()), &mut classes);

    // The rest copy their parents. Between a new root and the old one, parents come last in order.
    let roots = skeleton.hinges.iter().enumerate().filter(|(index, hinge)| hinge.upper == *index);
    let turned = roots.flat_map(|(_, root)| {
        std::iter::successors(Some(skeleton.nodes[root.line.start]), |&node| forest.parent(node))
    });
    turned.chain(forest.order().iter().copied()).for_each(|node| {
        classes[node] = classes[node].or(classes[subtree.parent(node)]);
    });
    Ok(classes)
}

/// A hinge, with the line above it.
struct Hinge {
    class: Option<ClassId>,
    /// The hinge at the top of the line. A root has itself.
    upper: usize,
    root: usize,
    /// The slots of the line, without the upper hinge. This hinge has the last.
    line: Range<usize>,
    lightest: f64,
}

/// What the least cuts say of a hinge and its line.
#[derive(Clone, Copy)]
struct Verdict {
    claimed: bool,
    /// The class with the largest margin.
    class: ClassId,
    /// Whether the class that claims the upper hinge leaves this one undecided, and the reverse.
    yields: bool,
    upper_yields: bool,
}

/// The subtree of the known nodes: the node and the weight above it by slot, and the hinges.
struct Skeleton {
    nodes: Vec<NodeId>,
    weights: Vec<f64>,
    hinges: Vec<Hinge>,
}

impl Skeleton {
    fn spanning(subtree: &mut Subtree, known: &Labels) -> Self {
        let (mut nodes, mut weights, mut uppers) = (Vec::new(), Vec::new(), Vec::new());
        let mut is_hinge = Vec::new();
        for (node, _) in known.known() {
            let from = subtree.add(node);
            if !subtree.joined().is_empty() {
                uppers.push((nodes.len(), from));
            }
            nodes.extend_from_slice(subtree.joined());
            weights.extend(subtree.joined().iter().map(|&node| subtree.weight(node)));
            is_hinge.resize(nodes.len(), false);
            [from, subtree.slot(node)].into_iter().flatten().for_each(|at| is_hinge[at] = true);
        }

        let mut hinges: Vec<Hinge> = Vec::new();
        let mut hinge_at = vec![0u32; nodes.len()];
        let mut paths = uppers.into_iter().peekable();
        let mut start = 0;
        for slot in (0..nodes.len()).filter(|&slot| is_hinge[slot]) {
            let index = hinges.len();
            let upper = match paths.next_if(|&(first, _)| first == start) {
                Some((_, from)) => from.map_or(index, |from| hinge_at[from] as usize),
                None => index - 1,
            };
            let root = hinges.get(upper).map_or(index, |upper| upper.root);
            let lightest = weights[start..=slot].iter().copied().fold(f64::MAX, f64::min);
            let line = start..slot + 1;
            hinges.push(Hinge { class: known[nodes[slot]], upper, root, line, lightest });
            (hinge_at[slot], start) = (index as u32, slot + 1);
        }
        Self { nodes, weights, hinges }
    }

    fn verdicts<const WORDS: usize>(&self, scale: ExactScale) -> Vec<Verdict> {
        let (hinges, zero) = (&self.hinges, Exact::<WORDS>::ZERO);
        let caps: Vec<Exact<WORDS>> = hinges.iter().map(|hinge| scale.of(hinge.lightest)).collect();
        let mut classes: Vec<_> = hinges.iter().filter_map(|hinge| hinge.class).collect();
        classes.sort_unstable();
        classes.dedup();

        let mut best: Vec<Option<(Exact<WORDS>, ClassId)>> = vec![None; hinges.len()];
        let mut yields = vec![[false; 2]; hinges.len()];
        let mut margins = vec![zero; hinges.len()];
        let mut last_in_tree = vec![None; hinges.len()];
        for class in classes {
            // What a hinge sends along a line, given what it has heard from elsewhere.
            let signal = |hinge: &Hinge, heard: Exact<WORDS>, cap: Exact<WORDS>| match hinge.class {
                Some(own) if own == class => cap,
                Some(_) => -cap,
                None => heard.within(cap),
            };
            margins.fill(zero);
            for (index, hinge) in hinges.iter().enumerate().rev() {
                let sent = signal(hinge, margins[index], caps[index]);
                margins[hinge.upper] = margins[hinge.upper] + sent;
                if hinge.class == Some(class) {
                    last_in_tree[hinge.root] = hinge.class;
                }
            }
            for (index, hinge) in hinges.iter().enumerate() {
                let (cap, below) = (caps[index], margins[index]);
                let sent = signal(hinge, below, cap);
                let heard = signal(&hinges[hinge.upper], margins[hinge.upper] - sent, cap);
                let margin = if hinge.class.is_some() { sent } else { below + heard };
                margins[index] = margin;
                let upper = margins[hinge.upper];
                yields[index][0] |= margin == zero && upper > zero;
                yields[index][1] |= upper == zero && margin > zero;
                if last_in_tree[hinge.root] == Some(class)
                    && best[index].is_none_or(|(most, _)| margin > most)
                {
                    best[index] = Some((margin, class));
                }
            }
        }
        let verdicts = best.into_iter().zip(yields).map(|(best, [yields, upper_yields])| {
            let (margin, class) = best.expect("the root of every hinge has a class");
            Verdict { claimed: margin > zero, class, yields, upper_yields }
        });
        verdicts.collect()
    }

    /// Gives a class to every node of the subtree.
    fn label(&self, verdicts: &[Verdict], resistance: Resistance, classes: &mut [Option<ClassId>]) {
        let mut from_upper = Vec::new();
        for (hinge, &own) in self.hinges.iter().zip(verdicts) {
            let upper = verdicts[hinge.upper];
            let low = if own.yields { upper } else { own };
            let high = if own.upper_yields { own } else { upper };
            let (inner, last) = (hinge.line.start..hinge.line.end - 1, hinge.line.end - 1);
            classes[self.nodes[last]] = Some(own.class);

            from_upper.clear();
            from_upper.extend(self.weights[inner.clone()].iter().scan(0.0, |sum, &weight| {
                *sum += resistance.of(weight);
                Some(*sum)
            }));
            let mut from_lower = 0.0;
            for (slot, &from_upper) in inner.zip(&from_upper).rev() {
                from_lower += resistance.of(self.weights[slot + 1]);
                let end = match Resistance::compare(from_lower, from_upper) {
                    Ordering::Less => low,
                    Ordering::Greater => high,
                    Ordering::Equal => std::cmp::min_by_key(low, high, |v| (!v.claimed, v.class)),
                };
                classes[self.nodes[slot]] = Some(end.class);
            }
        }
    }
}
