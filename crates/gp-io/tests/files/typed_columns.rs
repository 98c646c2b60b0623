//! Parquet as pandas, Spark and DuckDB write it.

use std::collections::HashMap;
use std::fs;
use std::sync::Arc;

use arrow_array::builder::{ListBuilder, StringBuilder};
use arrow_array::types::{Float64Type, Int32Type};
use arrow_array::{
    ArrayRef, Decimal128Array, DurationSecondArray, FixedSizeBinaryArray, Float32Array,
    Float64Array, Int8Array, Int32Array, Int64Array, ListArray, RecordBatch, StringArray,
    StructArray, UInt64Array,
};
use gp_graph::{NodeId, Run};
use gp_io::{GraphOptions, Input, read_features, read_graph, read_multi_labels};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;

use crate::{assert_mentions, assert_refused, edges, read, try_read};

fn texts(values: &str) -> ArrayRef {
    Arc::new(StringArray::from_iter_values(values.split(' ')))
}

fn saved(columns: Vec<(&str, ArrayRef)>, index: &str, codec: Compression) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let about = HashMap::from([("pandas".into(), format!("{{\"index_columns\": [{index}]}}"))]);
    let schema = Arc::new((*batch.schema()).clone().with_metadata(about));
    let settings = WriterProperties::builder().set_compression(codec).build();
    let mut writer = ArrowWriter::try_new(Vec::new(), schema, Some(settings)).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

fn parquet(columns: Vec<(&str, ArrayRef)>) -> Vec<u8> {
    saved(columns, "", Compression::SNAPPY)
}

/// A path along three `nodes`.
fn path(nodes: ArrayRef) -> Vec<u8> {
    parquet(vec![("source", nodes.slice(0, 2)), ("target", nodes.slice(1, 2))])
}

#[test]
fn ids_keep_every_digit() {
    let large = [0, 1, 2].map(|step| u64::MAX - 2 + step);
    let expected = format!("{0}-{1}:1 {1}-{2}:1", large[0], large[1], large[2]);
    let decimals = Decimal128Array::from_iter_values(large.map(i128::from));
    let decimals = decimals.with_precision_and_scale(38, 0).unwrap();
    assert_eq!(edges(&read(path(Arc::new(decimals)))), expected);
    assert_eq!(edges(&read(path(Arc::new(UInt64Array::from(large.to_vec()))))), expected);
    let uuids = FixedSizeBinaryArray::try_from_iter([[0; 16], [0xab; 16], [1; 16]].into_iter());
    let named = read(path(Arc::new(uuids.unwrap())));
    assert!(named.names.node("abababab-abab-abab-abab-abababababab").is_some());
}

#[test]
fn floats_are_ids_only_while_they_are_exact() {
    let floats = |first: f64| path(Arc::new(Float64Array::from(vec![first, 1.0, 2.0])));
    assert_eq!(edges(&read(floats(4e15))), "1-2:1 1-4000000000000000:1");
    assert_refused(floats(1e16), &["rounded"]);
    assert_refused(floats(f64::NAN), &["row 1", "source is missing"]);
    assert_refused(path(Arc::new(Float32Array::from(vec![2e7, 1.0, 2.0]))), &["rounded"]);
}

#[test]
fn an_index_and_a_duration_are_neither_ends_nor_weights() {
    let ends = || vec![("wer", texts("a b")), ("kennt", texts("b c"))];
    let numbers = ("größe \"x\"", Arc::new(Int64Array::from(vec![7, 9])) as ArrayRef);
    let wait = ("wait", Arc::new(DurationSecondArray::from(vec![7, 9])) as ArrayRef);
    for (other, index) in [
        (Some(numbers), r#""gr\u00f6\u00dfe \"x\"""#),
        (None, r#"{"kind": "range", "name": "nr", "start": 5, "stop": 9, "step": 2}"#),
        (Some(wait), ""),
    ] {
        let file = saved(ends().into_iter().chain(other).collect(), index, Compression::SNAPPY);
        assert_eq!(edges(&read(file)), "a-b:1 b-c:1", "{index}");
    }
}

#[test]
fn every_usual_codec_is_read() {
    use Compression::{BROTLI, GZIP, LZ4, LZ4_RAW, UNCOMPRESSED, ZSTD};
    let [brotli, gzip] = [BROTLI(Default::default()), GZIP(Default::default())];
    for codec in [brotli, gzip, LZ4, LZ4_RAW, UNCOMPRESSED, ZSTD(Default::default())] {
        let file = saved(vec![("src", texts("a b")), ("dst", texts("b c"))], "", codec);
        assert_eq!(edges(&read(file)), "a-b:1 b-c:1");
    }
}

#[test]
fn a_folder_is_one_table_with_its_keys_as_columns() {
    let folder = tempfile::tempdir().unwrap();
    let put = |name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    };
    let all =
        || read_graph(&Input::Path(folder.path().into()), &Default::default(), &Run::default());
    put("source=a%20x/part-0.parquet", &parquet(vec![("target", texts("b c"))]));
    put("source=c/part-0.parquet", &parquet(vec![("target", texts("d"))]));
    put("_SUCCESS", b"");
    put("source=c/.part-0.parquet.crc", b"crc");
    assert_eq!(edges(&all().unwrap()), "a x-b:1 a x-c:1 c-d:1");
    put("source=c/part-1.parquet", &parquet(vec![("other", texts("e"))]));
    assert_mentions(&all().unwrap_err(), &["different columns"]);
    put("_delta_log/0.json", b"{}");
    assert_mentions(&all().unwrap_err(), &["_delta_log", "outdated"]);
}

#[test]
fn a_column_of_lists_gives_several_labels() {
    let mut lists = ListBuilder::new(StringBuilder::new());
    lists.extend([Some(vec![Some("y"), Some("x, z")]), None, Some(vec![]), Some(vec![Some("y")])]);
    let file = parquet(vec![("id", texts("a b c d")), ("tags", Arc::new(lists.finish()))]);
    let (input, mut named) = (Input::memory("known", file), read("a b\nc d"));
    let known = read_multi_labels(&input, &Default::default(), &mut named).unwrap();
    let pair = |&(node, class): &(NodeId, _)| {
        format!("{}={}", named.names.name(node), known.classes[..][class])
    };
    assert_eq!(Vec::from_iter(known.pairs.iter().map(pair)), ["a=x, z", "a=y", "d=y"]);
}

#[test]
fn sparks_vectors_are_rows_whether_sparse_or_dense() {
    let places = ListArray::from_iter_primitive::<Int32Type, _, _>([Some([Some(2)]), None]);
    let values = [vec![Some(5.0)], vec![Some(1.0), Some(0.0), Some(3.0)]].map(Some);
    let vectors = StructArray::try_from(vec![
        ("type", Arc::new(Int8Array::from(vec![0, 1])) as ArrayRef),
        ("size", Arc::new(Int32Array::from(vec![Some(3), None]))),
        ("indices", Arc::new(places)),
        ("values", Arc::new(ListArray::from_iter_primitive::<Float64Type, _, _>(values))),
    ]);
    let file = parquet(vec![("id", texts("a b")), ("features", Arc::new(vectors.unwrap()))]);
    let read = read_features(&Input::memory("rows", file), &Default::default(), &Run::default());
    let dense = format!("{:?}", read.unwrap().dense().unwrap());
    assert_eq!(dense, "(F64([0.0, 0.0, 5.0, 1.0, 0.0, 3.0]), 3)");
}

#[test]
fn directions_and_kinds_get_through_as_from_text() {
    let columns = vec![("src", texts("a b b")), ("dst", texts("b a b")), ("how", texts("x y z"))];
    let options =
        GraphOptions { keep_links: true, edge_type: Some("how".into()), ..Default::default() };
    let links = |bytes: &[u8]| try_read(bytes, options.clone()).unwrap().links.unwrap();
    let found = links(&parquet(columns));
    assert_eq!(found.pairs, [[0, 1], [1, 0]].map(|pair| pair.map(NodeId)));
    assert_eq!(found, links(b"src,dst,how\na,b,x\nb,a,y\nb,b,z"));
}
