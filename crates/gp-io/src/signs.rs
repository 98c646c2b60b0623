//! How a text says which format it is in.

use memchr::memmem;

use crate::error::Cause;
use crate::format::Format;
use crate::stream::{is_comment, lines};

const UNPACK: &str = "unpack it first, or compress it with gzip or zstd";
const EXPORT: &str = "export it as a table separated by tabs or commas";

/// How much may stand before the graph in GML.
const GML_PREAMBLE_BYTES: usize = 1 << 14;

/// The problems of DIMACS and PACE whose input is a graph.
const GRAPH_PROBLEMS: &str = "sp edge edges col max min tw td tdp tww ds vc cep";

/// First bytes, the format that they announce, and the way out.
const SIGNATURES: &[(&[u8], &str, &str)] = &[
    (
        b"\xd0\xcf\x11\xe0",
        "an old or encrypted Excel workbook",
        "save it as .xlsx, without a password",
    ),
    (b"\x89HDF", "HDF5", EXPORT),
    (b"ARROW1\0", "Arrow or Feather", EXPORT),
    (b"MATLAB 5.0", "a MATLAB file", EXPORT),
    (b"\x80\x04\x95", "a Python pickle", EXPORT),
    (b"\x80\x05\x95", "a Python pickle", EXPORT),
    (b"\xfd7zXZ", "an xz file", UNPACK),
    (b"BZh91AY", "a bzip2 file", UNPACK),
    (b"version https://git-lfs", "a Git LFS pointer", "fetch the file that it stands for"),
];

impl Format {
    /// The format that the `start` of a text announces. One that announces nothing is a table.
    pub(crate) fn of_text(start: &[u8]) -> Result<Self, Cause> {
        let refuse = |format, remedy| Err(Cause::OtherFormat { format, remedy });
        if let Some(&(_, format, remedy)) = SIGNATURES.iter().find(|s| start.starts_with(s.0)) {
            return refuse(format, remedy);
        } else if start.get(257..263).is_some_and(|mark| mark == b"ustar\0" || mark == b"ustar ")
            && start[..257].contains(&0)
        {
            return refuse("a tar archive", "unpack it first");
        } else if lines(start).next().is_some_and(|(_, line)| line.contains(&0)) {
            let remedy = "save it as UTF-8, or pass --encoding utf-16le or --encoding utf-16be";
            return refuse("binary data, or UTF-16 without a byte-order mark", remedy);
        }
        let lower = |line: &[u8]| String::from_utf8_lossy(line).to_ascii_lowercase();
        let mut lines = lines(start).map(|(_, line)| lower(line)).peekable();
        while let Some(comment) = lines.next_if(|line| is_comment(line.as_bytes())) {
            if is_market_banner(&comment) {
                return Ok(Self::MatrixMarket);
            }
        }
        let Some(first) = lines.peek().cloned() else { return Ok(Self::Table) };
        let uncommented = lines.find(|line| line.split_whitespace().next() != Some("c"));
        let second = lines.next().unwrap_or_default();
        let opens = |starts: &[&str]| starts.iter().any(|start| first.starts_with(start));
        let opens_with = |bracket| first.contains(bracket) || second.starts_with(bracket);
        let problem: Vec<_> = uncommented.iter().flat_map(|line| line.split_whitespace()).collect();

        if opens(&["<?xml", "<graphml", "<gexf", "<!doctype", "<html", "<!--"]) {
            let roots =
                [("<graphml", Self::GraphMl), (":graphml", Self::GraphMl), ("<gexf", Self::Gexf)];
            let found =
                roots.map(|(root, format)| Some((memmem::find(start, root.as_ref())?, format)));
            match found.into_iter().flatten().min_by_key(|found| found.0) {
                Some((_, format)) => Ok(format),
                None => refuse("HTML, or XML other than GraphML and GEXF", EXPORT),
            }
        } else if opens(&["*vertices", "*network"]) {
            Ok(Self::Pajek)
        } else if opens(&["creator \"", "creator\t\"", "graph["])
            || first.split_whitespace().next() == Some("graph") && opens_with('[')
            || opens_graph_list(&start[..start.len().min(GML_PREAMBLE_BYTES)])
        {
            Ok(Self::Gml)
        } else if opens(&["graph ", "graph{", "digraph", "strict "]) && opens_with('{') {
            refuse("Graphviz", EXPORT)
        } else if opens(&["{\"", "[{", "[["]) || first == "{" || first == "[" {
            refuse("JSON", EXPORT)
        } else if opens(&["nodedef>"]) {
            refuse("GDF", EXPORT)
        } else if let ["p", "cnf" | "wcnf" | "hs" | "ocr", _, _, ..] = problem[..] {
            refuse("a DIMACS or PACE problem other than a plain graph", EXPORT)
        } else if matches!(problem[..], ["p", name, _, _] if GRAPH_PROBLEMS.split(' ').any(|it| it == name))
        {
            Ok(Self::Dimacs)
        } else if has_dictionary(&first) {
            Ok(Self::Dictionaries)
        } else {
            Ok(Self::Table)
        }
    }
}

/// The Network Repository writes the banner with a single percent sign.
pub(crate) fn is_market_banner(lower_case: &str) -> bool {
    lower_case.trim_start().trim_start_matches('%').starts_with("matrixmarket")
}

/// Whether a text is keys with their values, as in `comment "by hand"`, and then `graph [`.
fn opens_graph_list(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    let lines = Vec::from_iter(text.split(['\n', '\r']).filter(|line| !line.starts_with('#')));
    let unquoted =
        Vec::from_iter(lines.join("\n").split('"').step_by(2).map(String::from)).join(" 0 ");
    let spaced = unquoted.replace('[', " [ ");
    let words = Vec::from_iter(spaced.split_whitespace());
    let is_key = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let pairs = words.as_chunks().0.iter().take_while(|[key, _]| is_key(key));
    let mut opened = pairs.skip_while(|[_, value]| *value != "[");
    // A key must follow, or this could be an edge to a node called `[1]`.
    opened.next() == Some(&["graph", "["])
        && opened.next().is_some_and(|[key, _]| key.starts_with(char::is_alphabetic))
}

fn has_dictionary(line: &str) -> bool {
    without_comment(line).split_once('{').is_some_and(|(pair, dictionary)| {
        pair.ends_with([' ', '\t', ',', ';'])
            && (dictionary == "}" || dictionary.starts_with('\'') && dictionary.ends_with('}'))
    })
}

/// A line without the comment that follows its dictionary.
pub(crate) fn without_comment(line: &str) -> &str {
    let is_last = |&end: &usize| {
        line[end + 1..].trim_start().starts_with('#')
            && line[..end].split_once('{').is_some_and(|it| it.1.matches('\'').count() % 2 == 0)
    };
    line.match_indices('}').map(|found| found.0).find(is_last).map_or(line, |end| &line[..=end])
}
