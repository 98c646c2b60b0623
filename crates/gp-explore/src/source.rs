//! The graph's side of the protocol.

use std::hash::Hash;

/// An undirected graph that answers questions about single nodes: a site, a service, a generator.
///
/// Any method may fail. The [`Explorer`](crate::Explorer) then loses nothing, and repeats the
/// question at its next step.
///
/// # Complexity
/// Over a whole walk, an explorer asks for each label once, and for each node's neighbours twice.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 5.2, where the adversary has this part.
///
/// # Example
/// ```
/// use gp_explore::{Cga, Explorer, Source};
///
/// struct Numbers;
/// impl Source for Numbers {
///     type Id = i64;
///     type Label = bool;
///     type Error = std::convert::Infallible;
///     fn neighbor(&mut self, n: &i64, rank: usize) -> Result<Option<i64>, Self::Error> {
///         Ok([n + 1, n - 1].get(rank).copied())
///     }
///     fn label(&mut self, n: &i64, _: &bool) -> Result<bool, Self::Error> {
///         Ok(*n > 0)
///     }
/// }
/// let step = Explorer::new(Numbers, Cga::default(), 0, false).step()?;
/// assert_eq!(step.map(|step| (step.node, step.label)), Some((1, true)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Source {
    /// Your name for a node.
    type Id: Clone + Eq + Hash;
    /// What is predicted.
    type Label: Clone;
    /// Why a question got no answer.
    type Error;

    /// Neighbour number `rank` of `node`, counting from 0, or `None` past the last.
    ///
    /// The order is yours to choose, and must stay the same: a step from `node` leads to its first
    /// unvisited neighbour. Loops and repeated neighbours do no harm. A link that only one of its
    /// ends lists is followed from there, but voids CGA's guarantees.
    ///
    /// # Errors
    /// Yours.
    fn neighbor(&mut self, node: &Self::Id, rank: usize) -> Result<Option<Self::Id>, Self::Error>;

    /// The label of a new node, asked once the prediction for it is made.
    ///
    /// # Errors
    /// Yours.
    fn label(
        &mut self,
        node: &Self::Id,
        predicted: &Self::Label,
    ) -> Result<Self::Label, Self::Error>;

    /// Hands `found` the neighbours of a new node, each with the weight of its edge. Unvisited ones
    /// may be left out. By default it goes through [`neighbor`](Self::neighbor), with weights of 1.
    ///
    /// # Errors
    /// Yours.
    fn edges(
        &mut self,
        node: &Self::Id,
        mut found: impl FnMut(&Self::Id, f64),
    ) -> Result<(), Self::Error> {
        let mut rank = 0;
        while let Some(other) = self.neighbor(node, rank)? {
            found(&other, 1.0);
            rank += 1;
        }
        Ok(())
    }

    /// The node's number, if your nodes are numbered densely from 0. It spares hashing, and costs
    /// four bytes for each number up to the highest visited.
    fn index(_node: &Self::Id) -> Option<usize> {
        None
    }
}
