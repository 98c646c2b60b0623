//! `graphpredict generate`

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use gp_graph::Seed;
use gp_graph::generate::{self, GenerateError, Labelled, PlantedPartition};
use gp_io::{Names, WeightColumn, write_graph, write_labels};
use gp_tasks::Training;
use gp_tasks::gp_report::counted;

use super::context::Context;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Kind {
    /// Equal classes, with random edges that mostly stay inside a class
    Blocks,
    /// The same with power-law degrees
    Hubs,
    /// The largest square grid within --nodes, divided into regions
    Grid,
    /// A path, divided into equal stretches
    Path,
    /// A centre and its leaves
    Star,
    /// A path with --legs leaves on each node
    Caterpillar,
    /// A uniformly random tree, divided into regions
    RandomTree,
    /// Two cliques joined by a path of --bar nodes; always two classes
    Barbell,
}

/// Make a seeded test graph in which every node has a label
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  graphpredict generate blocks --nodes 10000 --output edges.tsv --labels-output all.tsv
  graphpredict generate grid --nodes 1000000 -o edges.tsv --labels-output known.tsv --known 0.05")]
pub struct Generate {
    /// The shape
    kind: Kind,
    /// The number of nodes
    #[arg(long, value_name = "N", default_value_t = 1000)]
    nodes: usize,
    /// The number of classes
    #[arg(long, value_name = "K", default_value_t = 2)]
    classes: usize,
    /// Write the labels to FILE
    #[arg(long, value_name = "FILE")]
    labels_output: Option<PathBuf>,
    /// Write only this share of the labels, with at least one of each class
    #[arg(long, value_name = "F", requires = "labels_output")]
    known: Option<f64>,
    /// Give the edges random weights, log-uniform over this many orders of magnitude
    #[arg(long, value_name = "ORDERS")]
    weights: Option<f64>,
    /// For blocks and hubs: the number of edges [default: ten a node, or fewer if classes are small]
    #[arg(long, value_name = "M")]
    edges: Option<usize>,
    /// For blocks and hubs: the share of the edges that stay inside a class
    #[arg(long, value_name = "F", default_value_t = PlantedPartition::default().inside)]
    inside: f64,
    /// For caterpillar: the leaves on each node of the spine
    #[arg(long, value_name = "N", default_value_t = 3)]
    legs: usize,
    /// For barbell: the nodes between the cliques
    #[arg(long, value_name = "N", default_value_t = 0)]
    bar: usize,
}

impl Generate {
    pub fn run(&self, context: &Context) -> Result<()> {
        let (output, labels_output) = context.graph_and_labels(self.labels_output.clone(), &[])?;
        context.read(|_| Ok(()))?;

        let Labelled { graph, labels } = context.compute(|run| {
            let mut labelled = self.shape(run.seed)?;
            if let Some(orders) = self.weights {
                labelled.graph = generate::with_random_weights(&labelled.graph, orders, run.seed)?;
            }
            if let Some(share) = self.known {
                labelled.labels = Training::Share(share).draw(&labelled.labels, run.seed)?;
            }
            Ok(labelled)
        })?;
        context.write(|run| {
            let names = Names::numbered(graph.node_count());
            if let Some(output) = labels_output {
                let classes: Vec<_> =
                    (0..labels.class_count()).map(|class| class.to_string()).collect();
                write_labels(output, &labels, &names, &classes, run)?;
            }
            Ok(write_graph(output, &graph, &names, WeightColumn::IfWeighted, run)?)
        })?;
        context.summarise([format!(
            "Generated {} and {}, in {}.",
            counted(graph.node_count(), "node"),
            counted(graph.edge_count(), "edge"),
            counted(labels.class_count(), "class"),
        )]);
        Ok(())
    }

    fn shape(&self, seed: Seed) -> Result<Labelled, GenerateError> {
        let &Self { kind, nodes, classes, inside, legs, bar, .. } = self;
        match kind {
            Kind::Blocks | Kind::Hubs => {
                let classmates = (nodes / classes.max(1)).saturating_sub(1);
                let edges = self.edges.unwrap_or(nodes.saturating_mul(classmates.min(40)) / 4);
                PlantedPartition { nodes, edges, classes, inside, hubs: kind == Kind::Hubs }
                    .generate(seed)
            }
            Kind::Grid => generate::grid(nodes.isqrt(), nodes.isqrt(), classes, seed),
            Kind::Path => generate::path(nodes, classes),
            Kind::Star => generate::star(nodes, classes),
            Kind::Caterpillar => {
                generate::caterpillar(nodes / legs.saturating_add(1), legs, classes)
            }
            Kind::RandomTree => generate::random_tree(nodes, classes, seed),
            Kind::Barbell => generate::barbell(nodes.saturating_sub(bar) / 2, bar),
        }
    }
}
