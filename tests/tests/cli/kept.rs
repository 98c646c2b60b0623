//! What a graph file keeps when it is written again.

use crate::sandbox::Sandbox;

const GEXF: &str = r##"<gexf xmlns:viz="v"><graph defaultedgetype="directed">
<attributes class="node"><attribute id="t" title="team" type="string"/>
<attribute id="c" title="Confidence" type="integer"><default>7</default></attribute></attributes>
<attributes class="edge"><attribute id="o" title="open" type="boolean"/></attributes>
<nodes><node id="1" label="Ann &amp; Co"><viz:position x="1.5" y="-2"/><viz:color hex="#ff0080"/>
<attvalues><attvalue for="t" value="red"/><attvalue for="c" value="3"/></attvalues></node>
<node id="2" label="Bo"/><node id="3" label="Cy"><attvalues><attvalue for="t" value="blue"/></attvalues></node></nodes>
<edges><edge id="p" source="2" target="1" weight="2"><attvalues><attvalue for="o" value="True"/></attvalues></edge>
<edge id="q" source="1" target="2"/><edge id="r" source="3" target="2" type="undirected"/></edges></graph></gexf>"##;

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

/// The rows of the known labels in a file's `attribute`.
fn known(sandbox: &Sandbox, file: &str, attribute: &str) -> String {
    sandbox.ok(&format!(
        "convert {file} --label-attribute {attribute} -o x.tsv --labels-output k.tsv"
    ));
    sandbox.read("k.tsv").replace("node\tlabel\n", "")
}

#[test]
fn attributes_places_and_directions_survive_both_formats() {
    let sandbox = Sandbox::with(&[("in.gexf", GEXF)]);
    sandbox.ok("predict in.gexf --label-attribute team -o p.graphml");
    assert_holds(
        &sandbox.read("p.graphml"),
        &[
            r#"attr.name="Confidence" attr.type="long"><default>7</default>"#,
            r#"attr.name="predicted_confidence""#,
            r#"attr.name="predicted_label""#,
            r#"attr.name="class""#,
            r#"edgedefault="directed""#,
            r#"<edge source="3" target="2" id="r" directed="false"/>"#,
        ],
    );
    sandbox.ok("convert p.graphml -o p.gexf");
    assert_holds(
        &sandbox.read("p.gexf"),
        &[
            r#"<node id="1" label="Ann &amp; Co">"#,
            r#"<viz:color r="255" g="0" b="128"/><viz:position x="1.5" y="-2" z="0.0"/>"#,
            r#"title="open" type="boolean""#,
            r#"<edge id="p" source="2" target="1" weight="2"><attvalues><attvalue for="0" value="true"/>"#,
            r#"<edge id="q" source="1" target="2">"#,
            r#"<edge id="r" source="3" target="2" type="undirected">"#,
        ],
    );
    for file in ["p.graphml", "p.gexf"] {
        for attribute in ["team", "class", "predicted_label"] {
            assert_eq!(known(&sandbox, file, attribute), "1\tred\n3\tblue\n");
        }
        let captions = format!("predict {file} --label-attribute label");
        sandbox.refused(&captions, &["captions", "--label-attribute predicted_label"]);
        assert_eq!(known(&sandbox, file, "Confidence"), "1\t3\n2\t7\n3\t7\n");
    }
}

#[test]
fn each_round_of_predictions_reads_back_as_its_own_known_labels() {
    let more = "node\tlabel\n1\tred\n2\tblue\nnew\tred\n";
    let sandbox = Sandbox::with(&[("in.gexf", GEXF), ("more.tsv", more)]);
    sandbox.ok("predict in.gexf --label-attribute team -o one.gexf");
    sandbox.ok("predict one.gexf --labels more.tsv -o two.gexf");
    for attribute in ["predicted_label", "class"] {
        assert_eq!(known(&sandbox, "two.gexf", attribute), "1\tred\n3\tblue\n");
        let newer = known(&sandbox, "two.gexf", &format!("predicted_{attribute}"));
        assert_eq!(newer, "1\tred\n2\tblue\nnew\tred\n");
    }
}

#[test]
fn nodes_keep_their_names_and_their_ids() {
    let igraph = r#"<graphml><key id="v" for="node" attr.name="name"/><graph><node id="n0"><data key="v">a</data></node>
        <node id="n1"><data key="v"> b </data></node><edge source="n1" target="n0"/></graph></graphml>"#;
    let gml = r#"graph [ node [ id 8 label "a" graphics [ x 4 y 5 ] ] node [ id 9 label "b" ] edge [ source 9 target 8 ] ]"#;
    let pajek = "*Vertices 2\n1 a 4 5\n2 b\n*Arcs\n2 1\n*Vector age.vec\n*Vertices 2\n31\n4.5";
    let labels = "node\tlabel\na\tx\nc\ty\n";
    let sandbox = Sandbox::with(&[
        ("i.graphml", igraph),
        ("g.gml", gml),
        ("p.net", pajek),
        ("l.tsv", labels),
    ]);
    for (input, output, parts) in [
        (
            "i.graphml",
            "o.graphml",
            &[r#"<edge source="n1" target="n0"/>"#, r#"<node id="n2">"#, "> b <"][..],
        ),
        ("i.graphml", "o.gexf", &[r#"<node id="a" label="a">"#, r#"value="n0""#]),
        ("g.gml", "o.gexf", &[r#"x="4" y="5""#, r#"title="original_id""#, r#"value="8""#]),
        ("p.net", "o.graphml", &[r#""age" attr.type="double""#, ">4.5<"]),
        ("p.net", "o.gexf", &[r#"x="4" y="5""#, r#""directed""#, r#"source="b" target="a""#]),
    ] {
        sandbox.ok(&format!("predict {input} --labels l.tsv -o {output}"));
        assert_holds(&sandbox.read(output), parts);
        assert_eq!(known(&sandbox, output, "class"), "a\tx\nc\ty\n");
    }
}

#[test]
fn a_converted_file_needs_none_of_the_options_again() {
    let sandbox = Sandbox::with(&[("in.gexf", GEXF)]);
    for options in
        ["--weights-are distances", "--repeats sum", "--unweighted", "--name-attribute label"]
    {
        sandbox.ok(&format!("convert in.gexf {options} -o out.graphml"));
        let direct = sandbox.ok(&format!("convert in.gexf {options}")).stdout;
        assert_eq!(sandbox.ok("convert out.graphml").stdout, direct, "{options}");
    }
}
