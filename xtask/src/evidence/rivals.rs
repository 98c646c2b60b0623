//! The peers that use features. They need PyTorch, and so have an environment of their own.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
use gp_graph::Labels;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::set::Set;
use crate::peers::Peers;
use crate::shell::{python_with, root, target};

pub const ALL: [&str; 5] = ["GCN", "GraphSAGE", "Correct and Smooth", "LightGBM", "logistic"];

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Score {
    pub accuracy: f64,
    pub auc: f64,
    pub seconds: f64,
}

pub struct Rivals(pub Peers);

impl Rivals {
    pub fn start() -> Result<Self> {
        Peers::start_with(python_with("networks", "xtask/peers/networks.txt")?).map(Self)
    }

    /// Runs those of these `names` on the `known` labels of `set`.
    pub fn run(
        &mut self,
        set: &Set,
        known: &Labels,
        names: &[&str],
    ) -> Result<BTreeMap<String, Score>> {
        let (peers, data) = (&mut self.0, &set.data);
        let nodes = peers.scratch_path("json");
        fs::write(
            &nodes,
            json!(Vec::from_iter(data.graph().nodes().map(|it| data.names().name(it)))).to_string(),
        )?;
        let arguments = json!({
            "graph": peers.graph(data.graph())?, "features": [set.source.features, nodes],
            "known": peers.labels(known)?, "truth": peers.labels(data.labels())?, "names": names,
        });
        peers.call("networks.score", arguments)
    }

    /// The best of their scores, in points, and whose it is. Training takes minutes, so the scores
    /// are kept for as long as the peers' code and the labels stay the same.
    pub fn best(&mut self, set: &Set, known: &Labels, names: &[&str]) -> Result<(f64, String)> {
        let mut key = DefaultHasher::new();
        let code = ["py", "txt"]
            .map(|kind| fs::read(root().join("xtask/peers/networks").with_extension(kind)).ok());
        let features = set.source.features.as_ref().and_then(|path| path.file_name());
        (code, set.name, features, names, known.as_slice()).hash(&mut key);
        let kept = target()?.join(format!("python/scores-{:x}.json", key.finish()));
        if !kept.exists() {
            fs::write(&kept, json!(self.run(set, known, names)?).to_string())?;
        }
        let scores: BTreeMap<String, Score> = serde_json::from_slice(&fs::read(kept)?)?;
        let points = |(name, it): (_, Score)| {
            (100.0 * if set.is_by_auc() { it.auc } else { it.accuracy }, name)
        };
        Ok(scores
            .into_iter()
            .map(points)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .expect("there are peers"))
    }
}
