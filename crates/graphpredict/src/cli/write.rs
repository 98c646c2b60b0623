//! A task's table in the forms that are no table.

use anyhow::{Result, bail};
use gp_graph::{Graph, NodeId, Run};
use gp_io::{NodeAttribute, NodeValues, Output, WeightColumn, write_graph, write_graphml};
use gp_tasks::{Column, DECIMALS, Dataset, Table};
use serde_json::{Map, Value};

/// A table of names and values as one object. A number that no float holds stays text.
pub fn as_json(output: Output, table: &Table) -> Result<()> {
    let [(_, Column::Texts(names)), (_, Column::Texts(values))] = &table.columns[..] else {
        bail!("this table is no list of names and values")
    };
    let value = |text: &String| text.parse().unwrap_or_else(|_| Value::from(&**text));
    let object = Map::from_iter(names.iter().cloned().zip(values.iter().map(value)));
    Ok(output.write_bytes(format!("{:#}\n", Value::Object(object)).as_bytes())?)
}

/// A table of edges as a graph, or a prediction as the attributes of its graph's nodes.
pub fn as_graph(output: Output, table: &Table, data: &Dataset, run: &Run) -> Result<()> {
    let scale = 10f64.powi(DECIMALS as i32);
    let rounded = move |probability: f32| (f64::from(probability) * scale).round() / scale;
    match Vec::from_iter(table.columns.iter().map(|column| &column.1))[..] {
        [Column::Nodes(sources), Column::Nodes(targets), Column::Numbers(weights)] => {
            let edges = (0..weights.len())
                .map(|at| (sources[at].index(), targets[at].index(), weights[at]));
            let graph = Graph::from_weighted_edges(data.names().len(), edges)?;
            Ok(write_graph(output, &graph, data.names(), WeightColumn::Always, run)?)
        }
        [_, Column::Classes(labels), Column::Probabilities(confidences), Column::Bases(bases)] => {
            let mut others = vec![
                (
                    "confidence".into(),
                    NodeValues::Number(Box::new(move |v| rounded(confidences[v]))),
                ),
                ("basis".into(), NodeValues::Text(Box::new(|node| bases[node].name()))),
            ];
            for (table, (at, class)) in
                table.probabilities.iter().cycle().zip(data.classes().iter().enumerate())
            {
                let probability = move |node: NodeId| rounded(table.row(node.index())[at]);
                others.push((format!("p_{class}"), NodeValues::Number(Box::new(probability))));
            }
            labelled_graph(output, data, |node| &data.classes()[labels[node]], others, run)
        }
        _ => bail!("this table is no graph"),
    }
}

/// GraphML with each node's `label`, and `others` of its attributes.
pub fn labelled_graph<'a>(
    output: Output,
    data: &Dataset,
    label: impl Fn(NodeId) -> &'a str + Copy + Sync + 'a,
    others: Vec<(String, NodeValues<'a>)>,
    run: &Run,
) -> Result<()> {
    // Gephi takes `label` for a caption, by which it cannot colour, so `class` repeats it.
    let labels = ["label", "class"].map(|name| (name.into(), NodeValues::Text(Box::new(label))));
    let attributes =
        labels.into_iter().chain(others).map(|(name, values)| NodeAttribute { name, values });
    Ok(write_graphml(
        output,
        data.graph(),
        data.names(),
        WeightColumn::IfWeighted,
        &Vec::from_iter(attributes),
        run,
    )?)
}
