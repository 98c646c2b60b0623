//! From named edges and labels to named predictions.

use graphpredict::{Dataset, predict};

fn main() -> Result<(), graphpredict::TaskError> {
    let friends =
        [("Ann", "Bo"), ("Bo", "Cy"), ("Cy", "Ann"), ("Cy", "Di"), ("Di", "Ed"), ("Ed", "Flo")];
    let data = Dataset::from_edges(friends)?.with_labels([("Ann", "chess"), ("Flo", "rowing")])?;
    for row in predict(&data)?.rows {
        println!("{:4} {:7} {:.2}", row.node, row.label, row.confidence);
    }
    Ok(())
}
