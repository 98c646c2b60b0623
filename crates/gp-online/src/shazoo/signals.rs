//! The signals between forks (section 2.5 of the thesis).
//!
//! Along a line whose lightest edge weighs `cap`, a revealed node sends `cap` for its class and
//! `-cap` for any other. A fork passes on the sum of what its other lines bring, held within `cap`.
//! The sum of all that a fork hears is its *margin*: how much dearer the least cut gets when the
//! fork must be outside the class than when it must be inside.

use std::cmp::Ordering;
use std::fmt::Debug;

use gp_graph::memory;
use gp_trees::{Exact, ExactScale, Forest};

const NONE: u32 = u32::MAX;

/// A revealed node with the rank of its class, or a fork with its number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Hinge {
    Known(u32),
    Fork(u32),
}

/// The margins of all forks, whatever the width of their numbers.
pub(super) trait Signals: Debug + Send + Sync {
    /// Puts a new fork between an upper and a lower hinge; `caps` are those of its two lines.
    fn insert(&mut self, ends: [Hinge; 2], caps: [f64; 2]) -> u32;
    /// Hangs a line to a revealed node below a fork.
    fn graft(&mut self, fork: u32, rank: u32, cap: f64);
    /// Turns a fork into a revealed node.
    fn reveal(&mut self, fork: u32, rank: u32);
    /// The class with a positive margin. Then that of every other class is negative.
    fn claim(&self, hinge: Hinge) -> Option<u32>;
    /// Whether the margin of a class is zero.
    fn is_undecided(&self, hinge: Hinge, rank: u32) -> bool;
    /// The memory that one more class takes at one fork.
    fn bytes_per_class(&self) -> usize;
    /// The memory that the margins have, and whether another fork would outgrow it.
    fn capacity(&self) -> (usize, bool);
}

/// Signals for `classes` classes, wide enough for the weights of `forest`.
pub(super) fn fitting(forest: &Forest, classes: usize) -> Box<dyn Signals> {
    let scale = ExactScale::fitting(forest);
    // The margins of two classes differ only in sign.
    let lanes = if classes == 2 { 1 } else { classes as u32 };
    let forks = forest.node_count() / 2;
    match scale.words() {
        1 => Box::new(Forks::<1>::new(scale, lanes, forks)),
        2 => Box::new(Forks::<2>::new(scale, lanes, forks)),
        3 | 4 => Box::new(Forks::<4>::new(scale, lanes, forks)),
        _ => Box::new(Forks::<{ ExactScale::MOST_WORDS }>::new(scale, lanes, forks)),
    }
}

/// A fork with the line above it. Only the forks below it are listed: a signal to a revealed node
/// is of no use.
#[derive(Debug, Clone, Copy)]
struct Fork<const W: usize> {
    upper: Hinge,
    cap: Exact<W>,
    /// Beyond this margin, either way, every signal to a fork below is at its cap.
    saturation: Exact<W>,
    first_child: u32,
    previous: u32,
    next: u32,
}

/// What a fork hears of one class.
#[derive(Debug, Clone, Copy)]
struct Heard<const W: usize> {
    from_below: Exact<W>,
    from_above: Exact<W>,
}

#[derive(Debug)]
struct Forks<const W: usize> {
    scale: ExactScale,
    lanes: u32,
    forks: Vec<Fork<W>>,
    /// One entry for each lane of each fork. Lane `r` runs the class of rank `r` against the rest.
    heard: Vec<Heard<W>>,
    unused: Vec<u32>,
    /// Forks that must listen upwards again, each with the margin that its children last saw.
    stale: Vec<(u32, Exact<W>)>,
}

impl<const W: usize> Forks<W> {
    fn new(scale: ExactScale, lanes: u32, most: usize) -> Self {
        let (forks, heard) = (memory::with_capacity(most / W), memory::with_capacity(most / W));
        Self { scale, lanes, forks, heard, unused: Vec::new(), stale: Vec::new() }
    }

    #[inline]
    fn at(&self, fork: u32, lane: u32) -> usize {
        fork as usize * self.lanes as usize + lane as usize
    }

    #[inline]
    fn margin(&self, fork: u32, lane: u32) -> Exact<W> {
        let heard = &self.heard[self.at(fork, lane)];
        heard.from_below + heard.from_above
    }

    /// What `hinge` sends up a line.
    #[inline]
    fn upwards(&self, hinge: Hinge, lane: u32, cap: Exact<W>) -> Exact<W> {
        match hinge {
            Hinge::Known(rank) if rank == lane => cap,
            Hinge::Known(_) => -cap,
            Hinge::Fork(fork) => self.heard[self.at(fork, lane)].from_below.within(cap),
        }
    }

    /// What `fork` is sent down its line.
    #[inline]
    fn downwards(&self, fork: u32, lane: u32) -> Exact<W> {
        let Fork { upper, cap, .. } = self.forks[fork as usize];
        match upper {
            Hinge::Known(_) => self.upwards(upper, lane, cap),
            Hinge::Fork(upper) => {
                (self.margin(upper, lane) - self.upwards(Hinge::Fork(fork), lane, cap)).within(cap)
            }
        }
    }

    /// Adds `change` to what `hinge` hears from below, and passes it up for as long as it matters.
    #[inline]
    fn raise(&mut self, mut hinge: Hinge, lane: u32, mut change: Exact<W>) {
        while let Hinge::Fork(fork) = hinge
            && change != Exact::ZERO
        {
            self.stale.push((fork, self.margin(fork, lane)));
            let (Fork { upper, cap, .. }, at) = (self.forks[fork as usize], self.at(fork, lane));
            let before = self.heard[at].from_below;
            self.heard[at].from_below = before + change;
            (hinge, change) = (upper, (before + change).within(cap) - before.within(cap));
        }
    }

    #[inline]
    fn wake_children(&mut self, fork: u32, lane: u32) {
        let mut child = self.forks[fork as usize].first_child;
        while child != NONE {
            self.stale.push((child, self.margin(child, lane)));
            child = self.forks[child as usize].next;
        }
    }

    /// Brings the signals downwards up to date. The highest stale fork is on top of the stack.
    #[inline]
    fn settle(&mut self, lane: u32) {
        while let Some((fork, before)) = self.stale.pop() {
            let (limit, at) = (self.forks[fork as usize].saturation, self.at(fork, lane));
            self.heard[at].from_above = self.downwards(fork, lane);
            if self.margin(fork, lane).within(limit) != before.within(limit) {
                self.wake_children(fork, lane);
            }
        }
    }

    fn link(&mut self, fork: u32, upper: Hinge, cap: Exact<W>) {
        let mut next = NONE;
        if let Hinge::Fork(upper) = upper {
            let upper = &mut self.forks[upper as usize];
            upper.saturation = upper.saturation.max(cap + cap);
            next = std::mem::replace(&mut upper.first_child, fork);
        }
        if let Some(next) = self.forks.get_mut(next as usize) {
            next.previous = fork;
        }
        let fork = &mut self.forks[fork as usize];
        *fork = Fork { upper, cap, previous: NONE, next, ..*fork };
    }

    fn unlink(&mut self, fork: u32) {
        let Fork { upper: Hinge::Fork(upper), previous, next, .. } = self.forks[fork as usize]
        else {
            return;
        };
        match self.forks.get_mut(previous as usize) {
            Some(previous) => previous.next = next,
            None => self.forks[upper as usize].first_child = next,
        }
        if let Some(next) = self.forks.get_mut(next as usize) {
            next.previous = previous;
        }
    }
}

impl<const W: usize> Signals for Forks<W> {
    fn insert(&mut self, [upper, lower]: [Hinge; 2], caps: [f64; 2]) -> u32 {
        let ([cap, lower_cap], zero) = (caps.map(|cap| self.scale.of(cap)), Exact::ZERO);
        let new =
            Fork { upper, cap, saturation: zero, first_child: NONE, previous: NONE, next: NONE };
        let fork = self.unused.pop().unwrap_or_else(|| {
            let silence = Heard { from_below: zero, from_above: zero };
            self.heard.resize(self.heard.len() + self.lanes as usize, silence);
            self.forks.push(new);
            self.forks.len() as u32 - 1
        });
        self.forks[fork as usize] = new;
        if let Hinge::Fork(lower) = lower {
            self.unlink(lower);
            self.link(lower, Hinge::Fork(fork), lower_cap);
        }
        self.link(fork, upper, cap);
        // With only two lines the fork is transparent, so neither end hears anything new.
        for lane in 0..self.lanes {
            let at = self.at(fork, lane);
            self.heard[at].from_below = self.upwards(lower, lane, lower_cap);
            self.heard[at].from_above = self.downwards(fork, lane);
        }
        fork
    }

    fn graft(&mut self, fork: u32, rank: u32, cap: f64) {
        let cap = self.scale.of(cap);
        for lane in 0..self.lanes {
            self.raise(Hinge::Fork(fork), lane, self.upwards(Hinge::Known(rank), lane, cap));
            self.settle(lane);
        }
    }

    fn reveal(&mut self, fork: u32, rank: u32) {
        self.unlink(fork);
        let (known, Fork { upper, cap, first_child: mut child, .. }) =
            (Hinge::Known(rank), self.forks[fork as usize]);
        while let Some(below) = self.forks.get_mut(child as usize) {
            (below.upper, child) = (known, below.next);
        }
        for lane in 0..self.lanes {
            let change =
                self.upwards(known, lane, cap) - self.upwards(Hinge::Fork(fork), lane, cap);
            self.wake_children(fork, lane);
            self.raise(upper, lane, change);
            self.settle(lane);
        }
        self.unused.push(fork);
    }

    fn claim(&self, hinge: Hinge) -> Option<u32> {
        match hinge {
            Hinge::Known(rank) => Some(rank),
            Hinge::Fork(fork) if self.lanes == 1 => match self.margin(fork, 0).cmp(&Exact::ZERO) {
                Ordering::Greater => Some(0),
                Ordering::Equal => None,
                Ordering::Less => Some(1),
            },
            Hinge::Fork(fork) => {
                (0..self.lanes).find(|&lane| self.margin(fork, lane) > Exact::ZERO)
            }
        }
    }

    fn is_undecided(&self, hinge: Hinge, rank: u32) -> bool {
        let lane = rank.min(self.lanes - 1);
        matches!(hinge, Hinge::Fork(fork) if self.margin(fork, lane) == Exact::ZERO)
    }

    fn bytes_per_class(&self) -> usize {
        size_of::<Heard<W>>()
    }

    fn capacity(&self) -> (usize, bool) {
        let (room, needed) = (self.heard.capacity(), self.heard.len() + self.lanes as usize);
        (room * self.bytes_per_class(), self.unused.is_empty() && needed > room)
    }
}
