//! Resistances of all edges, the Laplacian solver, and the memory of all that is built on it.

use anyhow::{Result, ensure};
use gp_graph::{Components, Graph, Run, Seed};
use gp_resistance::{Accuracy, System, edges_within, pair_resistances};
use rand::RngExt;
use serde_json::json;

use super::{Bencher, Large, timed};
use crate::data;
use crate::shell::{command, release_program, run};

const RUNS: usize = 3;
/// Each graph, with NetworKit's epsilon and the number of edges on which errors are measured. Its
/// default of 0.1 would take minutes on the mesh.
const SAMPLED: [(&str, f64, usize); 5] = [
    ("lastfm-asia", 0.1, 1000),
    ("facebook-pages", 0.1, 500),
    ("github-developers", 0.1, 500),
    ("california-roads", 0.1, 1000),
    ("mesh-mdual", 0.3, 100),
];
/// We are timed as a user who asks for an error, so an exact method may answer.
/// Our bound is tried from loose to tight, until the measured error is no more than the peer's.
const EPSILONS: [f64; 9] = [0.9, 0.7, 0.55, 0.45, 0.35, 0.27, 0.2, 0.15, 0.1];

pub fn all_edges(bencher: &mut Bencher) -> Result<()> {
    let Some(folder) = bencher.data.clone() else {
        println!("left out: it needs --data");
        return Ok(());
    };
    let run = Run::seeded(bencher.seed.0);
    for (set, epsilon, count) in SAMPLED {
        let graph = data::graph(&folder, set)?.graph;
        let step = graph.edge_count() / count;
        let pairs: Vec<_> = graph.edges().step_by(step).map(|e| (e.source, e.target)).collect();
        let exact = pair_resistances(&graph, &pairs, &run)?;
        let ids: Vec<_> = pairs.iter().map(|(a, b)| [a.0, b.0]).collect();
        let arguments = json!({
            "graph": bencher.peers.graph(&graph)?, "epsilon": epsilon, "edges": ids,
            "seed": bencher.seed.0, "runs": RUNS,
        });
        let (estimates, peer): (Vec<f64>, f64) =
            bencher.peers.call("laplacians.spanning_edges", arguments)?;
        let theirs = errors(estimates.into_iter(), &exact);

        let mut matched = None;
        for epsilon in EPSILONS {
            let estimate = || Ok(edges_within(&graph, Accuracy::new(epsilon, 0.01)?, &run)?);
            let (found, seconds) = timed(1, RUNS, estimate)?;
            let ours = errors(found.value.into_iter().step_by(step), &exact);
            if ours[0] <= theirs[0] && ours[1] <= theirs[1] {
                matched = Some((seconds, ours, epsilon, found.source));
                break;
            }
        }
        let Some((seconds, ours, epsilon, source)) = matched else {
            bencher.targets.check(&format!("{set}: an error as low as NetworKit's"), false);
            continue;
        };
        bencher.compare(
            &format!("all edges, {set}"),
            seconds,
            "ApproxSpanningEdge",
            peer,
            Some(10.0),
        );
        println!(
            "  epsilon {epsilon}, {source:?}; rms and largest error {ours:.4?}, the peer's {theirs:.4?}"
        );
    }
    Ok(())
}

/// The root mean square and the largest of the errors.
fn errors(found: impl Iterator<Item = f64>, exact: &[f64]) -> [f64; 2] {
    let errors: Vec<_> = found.zip(exact).map(|(found, exact)| (found - exact).abs()).collect();
    let squares: f64 = errors.iter().map(|error| error * error).sum();
    [(squares / errors.len() as f64).sqrt(), errors.into_iter().fold(0.0, f64::max)]
}

pub fn solver(bencher: &mut Bencher) -> Result<()> {
    for large in Large::ALL {
        solve_on(bencher, large.name(), &large.generate(bencher.seed)?.graph)?;
    }
    if let Some(folder) = bencher.data.clone() {
        solve_on(bencher, "usps-10", &data::graph(&folder, "usps-10")?.graph)?;
    }
    Ok(())
}

fn solve_on(bencher: &mut Bencher, name: &str, graph: &Graph) -> Result<()> {
    let (b, run) = (balanced_currents(graph, bencher.seed), Run::default());
    let solve = || Ok(System::new(graph).prepare(&run)?.solve(&b, 1, &run)?);
    let (solution, ours) = timed(1, RUNS, solve)?;
    ensure!(solution.residual <= 1e-8, "the residual on {name} is {}", solution.residual);
    let peers = &mut bencher.peers;
    let arguments =
        json!({ "graph": peers.graph(graph)?, "currents": peers.array(&b)?, "cap": 8.0 * ours });
    let (rival, theirs): (String, f64) = peers.call("laplacians.solve", arguments)?;
    bencher.compare(&format!("solve, {name}"), ours, &rival, theirs, Some(2.0));
    let what =
        format!("  {:?}, {} iterations; on two threads", solution.method, solution.iterations);
    bencher.compare(&what, timed(2, RUNS, solve)?.1, "one thread", ours, None);
    Ok(())
}

/// Random currents that sum to 0 in each component.
fn balanced_currents(graph: &Graph, seed: Seed) -> Vec<f64> {
    let (components, mut stream) = (Components::of(graph), seed.child("currents", 0).stream());
    let currents: Vec<f64> = graph.nodes().map(|_| stream.random()).collect();
    let mut sums = vec![0.0; components.count()];
    graph.nodes().for_each(|node| sums[components.containing(node)] += currents[node]);
    let mean = |component: usize| sums[component] / components.sizes()[component] as f64;
    graph.nodes().map(|node| currents[node] - mean(components.containing(node))).collect()
}

/// Four times the graph may take at most a quarter more memory for each edge.
pub fn memory(bencher: &mut Bencher) -> Result<()> {
    const NODES: [usize; 2] = [62_500, 250_000];
    let program = release_program()?;
    for (kind, edges_a_node) in [("blocks", 10.0), ("grid", 2.0)] {
        let mut files = Vec::new();
        for nodes in NODES {
            let [graph, labels] = [(); 2].map(|()| bencher.peers.scratch_path("tsv"));
            let options =
                format!("generate {kind} --quiet --nodes {nodes} --classes 2 --known 0.001");
            run(command(&program, &options)
                .arg("--output")
                .arg(&graph)
                .arg("--labels-output")
                .arg(&labels))?;
            files.push((graph, labels, edges_a_node * nodes as f64));
        }
        for job in ["resistance", "harmonic", "spreading", "tikhonov", "poisson", "mincut"] {
            let mut sizes = Vec::new();
            for (graph, labels, edges) in &files {
                let arguments = match job {
                    "resistance" => json!([program, job, graph, "-q", "--epsilon", "0.9"]),
                    _ => json!([
                        program, "predict", graph, "-q", "--labels", labels, "--method", job
                    ]),
                };
                let (bytes, _): (f64, f64) =
                    bencher.peers.call("processes.measure", json!({ "command": arguments }))?;
                sizes.push(bytes / edges);
            }
            let what = format!("{job}, {kind} of {NODES:?} nodes: {sizes:.0?} bytes an edge");
            bencher.targets.check(&what, sizes[1] <= 1.25 * sizes[0]);
        }
    }
    Ok(())
}
