//! From the experts' signals to probabilities, by a logistic model that is fitted on held-out labels.
//!
//! The log-odds of class `c` at a node are `offset(c) + Σ w_s · score_s(c) + Σ u_vc · covariate_v`.
//! Each weight has a Gaussian prior, whose mean is multiplied by a common *scale*: an inverse
//! temperature with a log-normal prior. The scale is positive, so labels that contradict the experts
//! first flatten the probabilities. To reorder the classes, they must outweigh the weights' priors.

use gp_graph::{ClassId, Labels, NodeId};

use crate::lanes::{self, Lane, vectorized};
use crate::minimise::minimise;

/// The deviation of the logarithm of the scale.
const SCALE_DEVIATION: f32 = 0.6;
/// A handful of held-out labels misleads more than its count suggests, since hiding one changes the
/// experts that judge the others. With so many, the priors of the weights have half their variance.
const HALF_TRUSTED: f32 = 80.0;
/// A score that takes less than this off the log-loss of a held-out label is not worth computing.
const NEGLIGIBLE_LOSS: f64 = 0.002;

/// How a signal enters the log-odds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// It has a value for each class, which is added as it is.
    Offset,
    /// It has a value for each class, and one weight serves them all.
    Score,
    /// It has one value for the node, and a weight for each class.
    Covariate,
}

/// One thing that an expert says about a node, with the prior of its weight.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Signal {
    pub name: &'static str,
    kind: Kind,
    mean: f32,
    deviation: f32,
    /// That of the weights by which one class's score counts for each other class; 0 for none.
    pair_deviation: f32,
}

impl Signal {
    pub const fn score(name: &'static str, mean: f32, deviation: f32) -> Self {
        Self { name, kind: Kind::Score, mean, deviation, pair_deviation: 0.0 }
    }

    pub const fn offset(name: &'static str) -> Self {
        Self { kind: Kind::Offset, ..Self::score(name, 1.0, 0.0) }
    }

    pub const fn covariate(name: &'static str, deviation: f32) -> Self {
        Self { kind: Kind::Covariate, ..Self::score(name, 0.0, deviation) }
    }

    pub const fn by_class_pair(self, pair_deviation: f32) -> Self {
        Self { pair_deviation, ..self }
    }

    pub fn total_width(signals: &[Self], classes: usize) -> usize {
        signals.iter().map(|signal| signal.width(classes)).sum()
    }

    /// How many values it has at a node.
    pub fn width(&self, classes: usize) -> usize {
        if self.kind == Kind::Covariate { 1 } else { classes }
    }
}

/// The signals of a block of nodes whose classes were hidden from the experts.
#[derive(Debug, Clone)]
pub(crate) struct Examples {
    values: Vec<Lane>,
    truth: Vec<(NodeId, ClassId)>,
}

impl Examples {
    /// Every one of `nodes` has a label in `truth`.
    pub fn new(values: Vec<Lane>, nodes: &[NodeId], truth: &Labels) -> Self {
        Self {
            values,
            truth: nodes.iter().filter_map(|&node| Some((node, truth[node]?))).collect(),
        }
    }
}

/// One weight, and where its values are.
#[derive(Debug, Clone, Copy)]
struct Term {
    signal: usize,
    /// The place of its first value.
    first: usize,
    mean: f32,
    deviation: f32,
}

#[derive(Debug, Clone)]
pub(crate) struct Combiner {
    classes: usize,
    offsets: Vec<usize>,
    scores: Vec<Term>,
    /// Each has a weight for each class.
    covariates: Vec<Term>,
    /// The mean and the deviation of the logarithm of the scale.
    scale_prior: (f32, f32),
    /// The logarithm of the scale and then each weight, in deviations from its prior mean.
    point: Vec<f32>,
    /// Those of the scores, and then those of the covariates.
    weights: Vec<f32>,
    pub has_converged: bool,
}

impl Combiner {
    /// A model at its prior.
    pub fn new(signals: &[Signal], classes: usize, weighs_pairs: bool, held_out: usize) -> Self {
        let (mut offsets, mut scores, mut covariates) = (Vec::new(), Vec::new(), Vec::new());
        let narrowing = (held_out as f32 / (held_out as f32 + HALF_TRUSTED)).sqrt();
        let mut first = 0;
        for (signal, it) in signals.iter().enumerate() {
            let term = Term { signal, first, mean: it.mean, deviation: narrowing * it.deviation };
            match it.kind {
                Kind::Offset => offsets.push(first),
                Kind::Score => scores.push(term),
                Kind::Covariate => covariates.push(term),
            }
            if weighs_pairs && it.pair_deviation > 0.0 {
                let deviation = narrowing * it.pair_deviation;
                let pair = |first| Term { first, mean: 0.0, deviation, signal };
                covariates.extend((first..first + classes).map(pair));
            }
            first += it.width(classes);
        }
        let point = vec![0.0; 1 + scores.len() + covariates.len() * classes];
        let (scale_prior, weights, has_converged) = ((0.0, SCALE_DEVIATION), Vec::new(), true);
        let model = Self {
            classes,
            offsets,
            scores,
            covariates,
            scale_prior,
            point,
            weights,
            has_converged,
        };
        Self { weights: model.weights_at(&model.point), ..model }
    }

    /// Sets the mean and the deviation of the scale's logarithm. The weights' deviations follow the mean.
    pub fn set_scale_prior(&mut self, mean: f32, deviation: f32) {
        self.scale_prior = (mean, deviation);
        self.weights = self.weights_at(&self.point);
    }

    /// Writes the probability of each class.
    pub fn predict(&self, values: &[Lane], classes: &mut [Lane]) {
        vectorized!(self.probabilities(&self.weights, values, classes));
    }

    /// The predicted class and its probability, at each place of a block.
    pub fn answers(&self, values: &[Lane]) -> impl Iterator<Item = (ClassId, f32)> + use<> {
        let mut classes = vec![Lane::ZERO; self.classes];
        self.predict(values, &mut classes);
        let best = lanes::best_classes(&classes).map(|class| ClassId::new(class as usize));
        best.into_iter().zip(lanes::largest(&classes).0)
    }

    /// Each node of the `examples`, with its predicted class.
    pub fn judge<'a>(
        &self,
        examples: impl Iterator<Item = &'a Examples>,
    ) -> Vec<(NodeId, ClassId)> {
        let pairs = examples.flat_map(|block| block.truth.iter().zip(self.answers(&block.values)));
        pairs.map(|(&(node, _), (class, _))| (node, class)).collect()
    }

    /// Minimises the log-loss on `examples` plus the priors' penalty, and returns that minimum.
    pub fn fit<'a>(&mut self, examples: impl Iterator<Item = &'a Examples> + Clone) -> f64 {
        // A rough curvature for each weight: a covariate's weight sees only its own class's examples.
        let count = 0.2 * examples.clone().map(|block| block.truth.len()).sum::<usize>() as f32;
        let seen = |at| if at <= self.scores.len() { count } else { count / self.classes as f32 };
        let deviations =
            [self.scale_prior.1].into_iter().chain(self.terms().map(|it| it.deviation));
        let curvature =
            deviations.enumerate().map(|(at, deviation)| 1.0 + seen(at) * deviation.powi(2));
        let (point, loss, has_converged) =
            minimise(self.point.clone(), &Vec::from_iter(curvature), |point| {
                self.penalised_loss(point, examples.clone())
            });
        (self.weights, self.point, self.has_converged) =
            (self.weights_at(&point), point, has_converged);
        loss
    }

    /// Fits, and returns the predicted class of each example, from a fit that has not seen it.
    ///
    /// A score of prior mean 0 that adds next to nothing loses its weight, so that it need not be
    /// computed. All weights shrink by as much as those unseen examples show them to be too sure.
    pub fn cross_fit(&mut self, examples: &[Examples]) -> Vec<(NodeId, ClassId)> {
        let mut prior = self.clone();
        self.fit(examples.iter());
        let labels = examples.iter().map(|block| block.truth.len()).sum::<usize>() as f64;
        let limit = self.loss(&self.weights, examples.iter()).0 + NEGLIGIBLE_LOSS * labels;
        for (at, term) in prior.scores.iter_mut().enumerate().filter(|it| it.1.mean == 0.0) {
            let mut without = self.weights.clone();
            without[at] = 0.0;
            if self.loss(&without, examples.iter()).0 <= limit {
                (term.deviation, self.weights) = (0.0, without);
            }
        }
        let (half, mut unseen) = (|which| examples.iter().skip(which).step_by(2), Vec::new());
        for which in 0..2 {
            let mut other = prior.clone();
            other.fit(half(1 - which));
            unseen.extend(half(which).map(|Examples { values, truth }| {
                let mut parts = vec![Lane::ZERO; 2 * self.classes];
                let (offsets, weighted) = parts.split_at_mut(self.classes);
                vectorized!(for class in 0..self.classes {
                    (offsets[class], weighted[class]) =
                        other.log_odds(&other.weights, values, class);
                });
                Examples { values: parts, truth: truth.clone() }
            }));
        }
        // With few examples the fit above owes much to its prior, which presumes that the graph helps.
        let mut check = Self::new(
            &[Signal::offset("offsets"), Signal::score("the rest", 1.0, 0.0)],
            self.classes,
            false,
            0,
        );
        check.set_scale_prior(0.0, 14.0 / (20.0 + labels as f32));
        check.fit(unseen.iter());
        check.weights[0] = check.weights[0].min(1.0);
        self.weights.iter_mut().for_each(|weight| *weight *= check.weights[0]);
        check.judge(unseen.iter())
    }

    /// The weight of each score, by the number of its signal.
    pub fn score_weights(&self) -> impl Iterator<Item = (usize, f32)> {
        self.scores.iter().zip(&self.weights).map(|(term, &weight)| (term.signal, weight))
    }

    /// The term of each weight.
    fn terms(&self) -> impl Iterator<Item = &Term> {
        let repeated = |term| std::iter::repeat_n(term, self.classes);
        self.scores.iter().chain(self.covariates.iter().flat_map(repeated))
    }

    fn scale_at(&self, point: &[f32]) -> f32 {
        (self.scale_prior.0 + self.scale_prior.1 * point[0]).exp()
    }

    fn weights_at(&self, point: &[f32]) -> Vec<f32> {
        let (scale, unit) = (self.scale_at(point), self.scale_prior.0.exp());
        self.terms()
            .zip(&point[1..])
            .map(|(it, z)| scale * it.mean + unit * it.deviation * z)
            .collect()
    }

    /// The two parts of a class's log-odds: the offsets, and what has a weight.
    #[inline(always)]
    fn log_odds(&self, weights: &[f32], values: &[Lane], class: usize) -> (Lane, Lane) {
        let ((shared, own), mut offset, mut weighted) =
            (weights.split_at(self.scores.len()), Lane::ZERO, Lane::ZERO);
        for first in &self.offsets {
            offset += values[first + class];
        }
        for (term, &weight) in self.scores.iter().zip(shared) {
            weighted += values[term.first + class] * weight;
        }
        for (at, term) in self.covariates.iter().enumerate() {
            weighted += values[term.first] * own[at * self.classes + class];
        }
        (offset, weighted)
    }

    #[inline(always)]
    fn probabilities(&self, weights: &[f32], values: &[Lane], classes: &mut [Lane]) {
        for (class, odds) in classes.iter_mut().enumerate() {
            let (offset, weighted) = self.log_odds(weights, values, class);
            *odds = offset + weighted;
        }
        lanes::softmax(classes);
    }

    /// The log-loss, and its slope in each weight.
    fn loss<'a>(
        &self,
        weights: &[f32],
        examples: impl Iterator<Item = &'a Examples>,
    ) -> (f64, Vec<Lane>) {
        let (mut loss, mut slopes) = (0.0, vec![Lane::ZERO; weights.len()]);
        let mut errors = vec![Lane::ZERO; self.classes];
        for Examples { values, truth } in examples {
            vectorized! {
                self.probabilities(weights, values, &mut errors);
                let (mut present, mut likelihood) = (Lane::ZERO, Lane::splat(1.0));
                for (place, &(_, class)) in truth.iter().enumerate() {
                    (present.0[place], likelihood.0[place]) = (1.0, errors[class].0[place]);
                    errors[class].0[place] -= 1.0;
                }
                loss -= f64::from(likelihood.ln().sum());

                let (shared, own) = slopes.split_at_mut(self.scores.len());
                for (class, &error) in errors.iter().enumerate() {
                    let error = error * present;
                    for (slope, term) in shared.iter_mut().zip(&self.scores) {
                        *slope += error * values[term.first + class];
                    }
                    for (at, term) in self.covariates.iter().enumerate() {
                        own[at * self.classes + class] += error * values[term.first];
                    }
                }
            }
        }
        (loss, slopes)
    }

    fn penalised_loss<'a>(
        &self,
        point: &[f32],
        examples: impl Iterator<Item = &'a Examples>,
    ) -> (f64, Vec<f32>) {
        let (scale, unit) = (self.scale_at(point), self.scale_prior.0.exp());
        let (loss, slopes) = self.loss(&self.weights_at(point), examples);
        let mut gradient = point.to_vec();
        for (at, (term, slope)) in self.terms().zip(slopes).enumerate() {
            let slope = slope.sum();
            gradient[0] += slope * scale * term.mean * self.scale_prior.1;
            gradient[at + 1] += slope * unit * term.deviation;
        }
        (loss + point.iter().map(|&z| f64::from(z * z) / 2.0).sum::<f64>(), gradient)
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;
    use gp_graph::Seed;
    use rand::RngExt;

    use super::*;
    use crate::lanes::LANES;

    const SIGNALS: [Signal; 2] =
        [Signal::score("score", 1.0, 0.5), Signal::covariate("covariate", 1.0)];

    /// Blocks of `size` labels that follow the model with these weights.
    fn examples(
        blocks: usize,
        size: usize,
        of_score: f32,
        of_covariate: [f32; 3],
    ) -> Vec<Examples> {
        let mut stream = Seed(1).stream();
        let block = |_| {
            let mut lane = || Lane::padded((0..LANES).map(|_| stream.random_range(-2.0..2.0)));
            let values = vec![lane(), lane(), lane(), lane()];
            let draw = |place: usize| {
                let odds = [0, 1, 2].map(|class| {
                    (of_score * values[class].0[place] + of_covariate[class] * values[3].0[place])
                        .exp()
                });
                let pick = stream.random_range(0.0..odds.iter().sum());
                (
                    NodeId(0),
                    ClassId::new(
                        usize::from(pick > odds[0]) + usize::from(pick > odds[0] + odds[1]),
                    ),
                )
            };
            Examples { truth: (0..size).map(draw).collect(), values }
        };
        (0..blocks).map(block).collect()
    }

    #[test]
    fn fitting_recovers_the_weights_that_made_the_labels() {
        for of_score in [1.5, -1.0] {
            // Blocks that are not full must ignore their spare places.
            let examples = examples(1000, LANES - 5, of_score, [0.8, 0.0, -0.8]);
            let mut model = Combiner::new(&SIGNALS, 3, false, 27_000);
            model.fit(examples.iter());
            assert!(model.has_converged);
            assert_abs_diff_eq!(model.weights[..], [of_score, 0.8, 0.0, -0.8][..], epsilon = 0.05);
        }
    }

    #[test]
    fn a_dozen_contrary_labels_flatten_but_do_not_reverse() {
        let mut model = Combiner::new(&SIGNALS, 3, false, 12);
        model.fit(examples(1, 12, -1.0, [0.0; 3]).iter());
        assert!((0.0..0.5).contains(&model.weights[0]), "{:?}", model.weights);
    }
}
