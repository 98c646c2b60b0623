//! Small files of every format, which show much of what it allows.

use std::io::Write;

/// The file's name, its text, and its edges.
pub const GRAPHS: &[(&str, &str, &str)] = &[
    ("table", "% note\nsource,target,weight\n\"a,x\",b,2\nb,c,0.5\n", "a,x-b:2 b-c:0.5"),
    ("matrix table", ",a,b,c\na,0,2,0\nb,2,0,0.5\nc,0,0.5,0\n", "a-b:2 b-c:0.5"),
    (
        "market",
        "%%MatrixMarket MATRIX coordinate real symmetric\n% note\n\n 4 4 3\n2 1 2D0\n3 2 .5\n4 4 1\n",
        "1-2:2 2-3:0.5",
    ),
    (
        "dense market",
        "%%MatrixMarket matrix array real symmetric\n3 3\n0\n2\n0\n0\n.5\n0\n",
        "1-2:2 2-3:0.5",
    ),
    (
        "wide market",
        "%MatrixMarket matrix coordinate pattern general\n1 2 2\n1 1\n1 2",
        "left:1-right:1:1 left:1-right:2:1",
    ),
    (
        "metis",
        "% note\n4 2 111 2\n9 1 1 2 2\n% note\n9 1 1 3 5 1 2\n9 1 1 2 5\n9 1 1\n",
        "1-2:2 2-3:5",
    ),
    ("plain metis", "4 2\n\n3\n4 2\n3\n", "2-3:1 3-4:1"),
    ("roads", "c roads\np sp 3 3\na 1 2 4\nc note\na 2 1 0.5\na 2 3 2\n", "1-2:2 2-3:0.5"),
    ("colouring", "p edge 3 2\nn 1 7\ne 1 2\ne 2 3\n", "1-2:1 2-3:1"),
    (
        "gml",
        "# note\nCreator \"x\" graph [ directed 1 edge [ target 5 source 7 value 2 graphics [ value 9 ] ]\n\
         node [ label \"&Auml;&#38;[\" id 7 kind 1 ] node [ id 5 label \"b\" kind \"x\" ] ]",
        "b-Ä&[:2",
    ),
    (
        "graphml",
        "<?xml version='1.0'?>\n<!-- note --><g:graphml xmlns:g='urn:g'>\n\
         <g:key id='w' for='edge' attr.name='weight'><g:default>3</g:default></g:key>\n\
         <g:key id='k' attr.name='kind'><g:default>x</g:default></g:key>\n\
         <g:graph><g:node id='a&amp;'><g:port name='p'/><g:data key='k'><![CDATA[1]]></g:data>\n\
         <g:graph><g:node id='b'/></g:graph></g:node><g:edge source='a&amp;' target='b'/>\n\
         <g:edge source='b' target='c'><g:data key='w'> 0.5 </g:data></g:edge></g:graph></g:graphml>",
        "a&-b:3 b-c:0.5",
    ),
    (
        "gexf",
        "<gexf><graph><attributes class='node'><attribute id='0' title='kind'><default>x</default>\n\
         </attribute></attributes><nodes><node id='a' label='Ann'><attvalues><attvalue for='0' value='1'/>\n\
         </attvalues><nodes><node id='b'/></nodes></node></nodes><edges><edge source='a' target='b'/>\n\
         <edge source='b' target='c' weight='0.5'/></edges></graph></gexf>",
        "a-b:1 b-c:0.5",
    ),
    (
        "pajek",
        "*Network n\n*Vertices 4\n1 \"a x\" 0.1 0.2 box\n2 b\n*Arcs :1 \"likes\"\n1 2 2 c Blue\n\
         2: 2 3 c Red\n*Edgeslist\n4 1 3\n*Partition kind.clu\n*Vertices 4\n1\n2\n2\n2\n",
        "3-4:1 3-b:1 4-a x:1 a x-b:2",
    ),
    ("two-mode pajek", "*Vertices 3 1\n*Matrix\n2 0.5\n", "1-2:2 1-3:0.5"),
    (
        "networkx",
        "a b {'note': 'x, }', 'weight': np.float64(2.0), 'at': (1, 2)}\nb c {}\n",
        "a-b:2 b-c:1",
    ),
    ("g.adjlist", "# note\na b c\nb\nd\n", "a-b:1 a-c:1"),
    ("g.sif", "a pp b c\nd\n", "a-b:1 a-c:1"),
    ("g.lgl", "# a\nb 2\n# b\nc\n# d\n", "a-b:2 b-c:1"),
];

/// An npy file of little-endian doubles.
pub fn npy(shape: &str, values: &[f64]) -> Vec<u8> {
    npy_of("<f8", shape, &Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes())))
}

pub fn npy_of(kind: &str, shape: &str, bytes: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), bytes]
        .concat()
}

/// The arrays of a matrix with the edges `0-1:2 1-2:0.5` in each of SciPy's layouts.
pub fn sparse_matrices() -> Vec<Vec<(&'static str, Vec<u8>)>> {
    let bytes = |values: &[u8]| npy_of("|u1", &format!("{},", values.len()), values);
    let matrix = |layout: &str, data, places: [(&'static str, &[u8]); 2]| {
        let mut arrays = places.map(|(name, values)| (name, bytes(values))).to_vec();
        arrays
            .extend([("format", npy_of("|S3", "", layout.as_bytes())), ("shape", bytes(&[3, 3]))]);
        arrays.extend([("data", data), ("kind", bytes(&[1, 2, 2]))]);
        arrays
    };
    let rows = [("indptr", &[0, 1, 2, 2][..]), ("indices", &[1, 2])];
    vec![
        matrix(
            "csr",
            npy("4,", &[2.0, 2.0, 0.5, 0.5]),
            [("indptr", &[0, 1, 3, 4]), ("indices", &[1, 0, 2, 1])],
        ),
        matrix("csc", npy("2,", &[2.0, 0.5]), rows),
        matrix("bsr", npy("2, 1, 1", &[2.0, 0.5]), rows),
        matrix("coo", npy("2,", &[2.0, 0.5]), [("row", &[0, 1]), ("col", &[1, 2])]),
        matrix("dia", npy("1, 3", &[9.0, 2.0, 0.5]), [("offsets", &[1]), ("unused", &[])]),
    ]
}

pub fn npz(arrays: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, array) in arrays {
        archive.start_file(format!("{name}.npy"), stored).unwrap();
        archive.write_all(array).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The edge list `text` as we write it to a file with this extension.
pub fn converted(text: &str, extension: &str) -> Vec<u8> {
    let (named, folder) = (crate::read(text), tempfile::tempdir().unwrap());
    let path = folder.path().join(format!("g.{extension}"));
    let (output, weights) =
        (gp_io::Output::create(&path).unwrap(), gp_io::WeightColumn::IfWeighted);
    gp_io::write_graph(output, &named.graph, &named.names, weights, &Default::default()).unwrap();
    std::fs::read(path).unwrap()
}
