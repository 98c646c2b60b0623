//! From a weighted petgraph graph to predictions in JSON. It needs the features `petgraph` and `serde`.

use graphpredict::{from_petgraph, predict};
use petgraph::graph::UnGraph;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut calls = UnGraph::<&str, u32>::default();
    let [ann, bo, cy, di] = ["Ann", "Bo", "Cy", "Di"].map(|name| calls.add_node(name));
    calls.extend_with_edges([(ann, bo, 12), (bo, cy, 1), (cy, di, 9)]);

    let data = from_petgraph(&calls, |&count| count.into())?;
    let found = predict(&data.with_labels([("Ann", "sales"), ("Di", "support")])?)?;
    println!("{}", serde_json::to_string_pretty(&found.rows)?);
    Ok(())
}
