//! The lower bound `LB(T, K)` (section 2.2 of the thesis), by a knapsack over the tree.

use std::cmp::Reverse;

use gp_graph::{Components, Graph, NodeId};
use gp_trees::Forest;

use crate::OnlineError;

/// The limit on roots × nodes × lines.
const MOST_STEPS: u64 = 1 << 26;

/// The sets of edge-disjoint lines that an adversary may use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// The blankets of the thesis: a line that starts inside another touches no third.
    Thesis,
    /// Any lines that run straight away from one root. They include the thesis's, so the bound is
    /// at least as high.
    Descending,
}

/// Lines in a forest, on each of which one cut edge forces `⌊log₂(edges + 1)⌋` mistakes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Blanket {
    /// Every node with its parent, parents first. A root is its own parent.
    pub(super) descent: Vec<(NodeId, NodeId)>,
    lines: Vec<Vec<NodeId>>,
}

impl Blanket {
    /// The best blanket of at most `lines` lines. Its [`worth`](Self::worth) is `LB(T, K)`.
    ///
    /// # Complexity
    /// A knapsack over the tree from each leaf: about `leaves × nodes × lines` steps, and memory
    /// that grows with them. A step costs more where unfinished lines of many lengths compete.
    ///
    /// # Errors
    /// When leaves × nodes × `lines` is above 2²⁶.
    ///
    /// # Reference
    /// F. Vitale, "Fast Learning on Graphs", section 2.2.
    ///
    /// # Example
    /// ```
    /// use gp_online::gp_graph::NodeId;
    /// use gp_online::gp_trees::Forest;
    /// use gp_online::adversary;
    ///
    /// let parents = Vec::from_iter((0..8u32).map(|node| node.checked_sub(1).map(NodeId)));
    /// let path = Forest::from_parents(&parents, None)?;
    /// let best = |lines| adversary::Blanket::best(&path, lines, adversary::Family::Thesis);
    /// assert_eq!(best(1)?.worth(), 3); // One line of 7 edges.
    /// assert_eq!(best(2)?.worth(), 2 + 2); // Two lines of at least 3 edges.
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn best(forest: &Forest, lines: usize, family: Family) -> Result<Self, OnlineError> {
        // Some best blanket runs away from a leaf.
        let graph = forest.to_graph();
        let leaves = graph.nodes().filter(|&node| graph.degree(node) <= 1).collect();
        Self::search(&graph, leaves, lines, family)
    }

    /// The best blanket that runs away from the forest's own roots, for forests too large for
    /// [`best`](Self::best).
    ///
    /// # Complexity
    /// As for [`best`](Self::best), with one knapsack a tree: about `nodes × lines` steps.
    ///
    /// # Errors
    /// When nodes × `lines` is above 2²⁶.
    ///
    /// # Reference
    /// F. Vitale, "Fast Learning on Graphs", section 2.2.
    ///
    /// # Example
    /// ```
    /// use gp_online::gp_graph::NodeId;
    /// use gp_online::gp_trees::Forest;
    /// use gp_online::adversary;
    ///
    /// // The path 3-1-0-2, rooted at 0. No line passes the root, so the longest has 2 edges.
    /// let parents = [None, Some(NodeId(0)), Some(NodeId(0)), Some(NodeId(1))];
    /// let path = Forest::from_parents(&parents, None)?;
    /// assert_eq!(adversary::Blanket::rooted(&path, 1, adversary::Family::Thesis)?.worth(), 1);
    /// assert_eq!(adversary::Blanket::best(&path, 1, adversary::Family::Thesis)?.worth(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rooted(forest: &Forest, lines: usize, family: Family) -> Result<Self, OnlineError> {
        Self::search(&forest.to_graph(), forest.roots().collect(), lines, family)
    }

    /// The nodes of each line, from its top.
    pub fn lines(&self) -> &[Vec<NodeId>] {
        &self.lines
    }

    /// The mistakes that the lines force.
    pub fn worth(&self) -> usize {
        self.lines.iter().map(|line| line.len().ilog2() as usize).sum()
    }

    fn search(
        graph: &Graph,
        mut roots: Vec<NodeId>,
        lines: usize,
        family: Family,
    ) -> Result<Self, OnlineError> {
        let (components, most) = (Components::of(graph), lines.min(graph.edge_count()));
        let tree = |&root: &NodeId| components.containing(root);
        let visits: u64 = roots.iter().map(|root| components.sizes()[tree(root)] as u64).sum();
        let steps = visits.saturating_mul(most.max(1) as u64);
        if steps > MOST_STEPS {
            return Err(OnlineError::SearchTooLarge { steps, most: MOST_STEPS });
        }
        let mut search = Search { graph, family, most: most as u32, parts: vec![Part::Nothing] };
        let mut all = vec![Choice::default()];
        roots.sort_by_key(tree);
        for roots in roots.chunk_by(|a, b| tree(a) == tree(b)) {
            let mut of_tree = Vec::new();
            for &root in roots {
                of_tree.extend(search.below(root));
                prune(&mut of_tree, |&choice| choice);
            }
            all = search.combine(&all, &of_tree);
        }
        let best = all.iter().max_by_key(|choice| choice.worth);
        Ok(search.unfold(best.map_or(0, |choice| choice.part)))
    }
}

/// A piece of a blanket under construction. Numbers point to earlier pieces.
#[derive(Clone, Copy)]
enum Part {
    Nothing,
    Root(NodeId),
    Line { bottom: NodeId, edges: u32 },
    Both(u32, u32),
}

/// Finished lines below a node, and an unfinished one of `open` edges from `bottom` up to it.
#[derive(Clone, Copy, Default)]
struct Choice {
    lines: u32,
    worth: u32,
    open: u32,
    bottom: NodeId,
    part: u32,
}

/// Keeps, for each number of lines, the choices that no other beats in both worth and open length.
fn prune<T>(choices: &mut Vec<T>, choice: impl Fn(&T) -> Choice) {
    choices.sort_by_key(|item| {
        let Choice { lines, worth, open, .. } = choice(item);
        (lines, Reverse(worth), Reverse(open))
    });
    choices.dedup_by(|next, kept| {
        choice(next).lines == choice(kept).lines && choice(next).open <= choice(kept).open
    });
}

/// The choices among the children of a node that have been seen so far.
#[derive(Clone)]
struct Tables {
    /// No line passes through the node.
    free: Vec<Choice>,
    /// One passes, and comes from one of these children.
    through: Vec<Choice>,
    /// One passes, and comes from another child.
    beside: Vec<Choice>,
    deepest: Choice,
}

struct Search<'g> {
    graph: &'g Graph,
    family: Family,
    most: u32,
    parts: Vec<Part>,
}

impl Search<'_> {
    fn store(&mut self, part: Part) -> u32 {
        self.parts.push(part);
        self.parts.len() as u32 - 1
    }

    fn both(&mut self, a: u32, b: u32) -> u32 {
        if a == 0 || b == 0 { a + b } else { self.store(Part::Both(a, b)) }
    }

    /// A choice from each list. At most one list has open lines.
    fn combine(&mut self, first: &[Choice], second: &[Choice]) -> Vec<Choice> {
        let mut pairs = Vec::new();
        for a in first {
            for b in second.iter().take_while(|b| a.lines + b.lines <= self.most) {
                let (lines, worth) = (a.lines + b.lines, a.worth + b.worth);
                let open = if a.open > 0 { a } else { b };
                pairs.push((Choice { lines, worth, ..*open }, a.part, b.part));
            }
        }
        prune(&mut pairs, |pair| pair.0);
        pairs.into_iter().map(|(choice, a, b)| Choice { part: self.both(a, b), ..choice }).collect()
    }

    /// The choices with their open lines finished or dropped.
    fn finish(&mut self, choices: &[Choice]) -> Vec<Choice> {
        let mut finished: Vec<_> = choices.iter().map(|&old| Choice { open: 0, ..old }).collect();
        for &Choice { lines, worth, open, bottom, part } in choices {
            if lines < self.most {
                let line = self.store(Part::Line { bottom, edges: open });
                let (worth, part) = (worth + (open + 1).ilog2(), self.both(part, line));
                finished.push(Choice { lines: lines + 1, worth, open: 0, bottom, part });
            }
        }
        prune(&mut finished, |&choice| choice);
        finished
    }

    /// The tree of `root`, as nodes with the index of their parents, parents first.
    fn descend(&self, root: NodeId) -> Vec<(NodeId, usize)> {
        let (mut tree, mut index) = (vec![(root, 0)], 0);
        while let Some(&(node, parent)) = tree.get(index) {
            let back = tree[parent].0;
            let children = self.graph.neighbors(node).iter().filter(|&&next| next != back);
            tree.extend(children.map(|&child| (child, index)));
            index += 1;
        }
        tree
    }

    /// The best choice for each number of lines that run away from `root`.
    fn below(&mut self, root: NodeId) -> Vec<Choice> {
        let tree = self.descend(root);
        let mut tables: Vec<Option<Box<Tables>>> = vec![None; tree.len()];
        let bare = |bottom| {
            let deepest = Choice { bottom, ..Choice::default() };
            Box::new(Tables {
                free: vec![deepest],
                through: vec![],
                beside: vec![deepest],
                deepest,
            })
        };
        for (index, &(node, parent)) in tree.iter().enumerate().skip(1).rev() {
            let child = tables[index].take().unwrap_or_else(|| bare(node));
            let ending = child.free.iter().map(|&choice| Choice { bottom: node, ..choice });
            let longer = |choice: Choice| Choice { open: choice.open + 1, ..choice };
            let mut open: Vec<_> = ending.chain(child.through).map(longer).collect();
            prune(&mut open, |&choice| choice);
            let (finished, deepest) = (self.finish(&open), longer(child.deepest));
            let side = match self.family {
                Family::Thesis => self.finish(&[deepest]),
                Family::Descending => finished.clone(),
            };
            let above = tables[parent].get_or_insert_with(|| bare(tree[parent].0));
            above.free = self.combine(&above.free, &finished);
            above.through = self.combine(&above.through, &side);
            above.through.extend(self.combine(&above.beside, &open));
            prune(&mut above.through, |&choice| choice);
            above.beside = self.combine(&above.beside, &side);
            above.deepest = std::cmp::max_by_key(above.deepest, deepest, |choice| choice.open);
        }
        let rooted = Choice { part: self.store(Part::Root(root)), ..Choice::default() };
        self.combine(&tables[0].take().unwrap_or_else(|| bare(root)).free, &[rooted])
    }

    fn unfold(&self, part: u32) -> Blanket {
        let (mut pending, mut descent, mut lines) = (vec![part], Vec::new(), Vec::new());
        while let Some(part) = pending.pop() {
            match self.parts[part as usize] {
                Part::Nothing => {}
                Part::Root(root) => {
                    let tree = self.descend(root);
                    descent.extend(tree.iter().map(|&(node, parent)| (node, tree[parent].0)));
                }
                Part::Line { bottom, edges } => lines.push((bottom, edges as usize)),
                Part::Both(a, b) => pending.extend([a, b]),
            }
        }
        let mut parents = vec![NodeId(0); descent.len()];
        descent.iter().for_each(|&(node, parent)| parents[node] = parent);
        let nodes_of = |(bottom, edges): (NodeId, usize)| {
            let upwards = std::iter::successors(Some(bottom), |&node| Some(parents[node]));
            let mut line: Vec<_> = upwards.take(edges + 1).collect();
            line.reverse();
            line
        };
        Blanket { descent, lines: lines.into_iter().map(nodes_of).collect() }
    }
}
