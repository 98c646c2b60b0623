//! The serde forms as release 0.1.0 wrote them. These texts must load in every later release.

use gp_graph::{Graph, Labels};

#[test]
fn version_1_of_a_graph_loads_and_is_still_written() {
    let weighted = Graph::from_weighted_edges(5, [(0, 1, 2.0), (1, 2, 0.5), (3, 2, 1e-300)]);
    for (json, graph) in [
        (r#"{"nodes":5,"edges":[[0,1,2.0],[1,2,0.5],[2,3,1e-300]]}"#, weighted.unwrap()),
        (r#"{"nodes":3,"edges":[[0,2,1.0]]}"#, Graph::from_edges(3, [(2, 0)]).unwrap()),
        (r#"{"nodes":0,"edges":[]}"#, Graph::default()),
    ] {
        assert_eq!(serde_json::from_str::<Graph>(json).unwrap(), graph);
        assert_eq!(serde_json::to_string(&graph).unwrap(), json);
    }
}

#[test]
fn version_1_of_labels_loads_and_is_still_written() {
    let json = r#"{"classes":3,"of":[2,null,0,null]}"#;
    let labels = Labels::from_known(4, [(0, 2), (2, 0)]).unwrap();
    assert_eq!(serde_json::from_str::<Labels>(json).unwrap(), labels);
    assert_eq!(serde_json::to_string(&labels).unwrap(), json);
}

/// Formats without field names, such as bincode, rely on the order of the fields.
#[test]
fn the_fields_keep_their_order() {
    let graph: Graph = serde_json::from_str("[2,[[0,1,1.0]]]").unwrap();
    assert_eq!(graph, Graph::from_edges(2, [(0, 1)]).unwrap());
    let labels: Labels = serde_json::from_str("[2,[null,1]]").unwrap();
    assert_eq!(labels, Labels::from_known(2, [(1, 1)]).unwrap());
}
