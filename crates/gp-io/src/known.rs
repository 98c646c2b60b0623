//! All the words by which a column, or a missing value, is known. Most are [`plain_name`]s.

/// Words for the two ends. Each pair may be followed by one of [`END_SUFFIXES`].
const ENDS: &[[&str; 2]] = &[["source", "target"], ["from", "to"], ["src", "dst"]];
const END_SUFFIXES: &[&str] = &["", "id", "node", "nodeid", "name"];

/// Pairs that could as well be nodes, and so name columns only when the rows below differ.
const DOUBTFUL_ENDS: &str = "source/destination src/dest origin/destination \
    sender/receiver sender/recipient parent/child head/tail start/end startid/endid u/v row/col \
    c0/c1 f0/f1 column0/column1 column1/column2 col1/col2 var1/var2 x1/x2";

/// Likewise doubtful, when followed by `1` and `2` or by `a` and `b`.
const STEMS: &str = "node id nodeid vertex v protein gene user item name interactor";

/// Likewise doubtful, when the first two columns have two of them, with one of [`END_SUFFIXES`]. So
/// are the words of [`TWO_KINDS`].
const ROLES: &str = "person node friend neighbor neighbour contact partner follower \
    followed followee following citing cited coauthor bait prey payer payee caller callee \
    manager supervisor mentor mentee advisor teacher";

/// Those who act, and what they act on. A name may mean one node in each.
const TWO_KINDS: [&str; 2] = [
    "user customer author actor reader buyer student account client member patient employee gene",
    "item product movie paper film book song course device merchant card ip email phone address \
     company project drug disease",
];

/// Names of similarities; the first that a header has is used.
pub(crate) const WEIGHTS: &[&str] =
    &["weight", "weights", "edgeweight", "combinedscore", "similarity", "strength", "w"];

/// Starts or ends of words, and whole words, in the names of lengths.
pub(crate) const LENGTHS: [&str; 2] = [
    "dist cost duration resistance dissimilar latency delay metres meters miles seconds minutes hours",
    "len km secs mins hops rmsd divergence",
];

/// The same for other columns that are not similarities.
pub(crate) const NEVER_WEIGHTS: [&str; 2] = [
    "time date year price pval qval rank type label index unnamed speed",
    "id edgeid suid osmid key ts t hour day week month epoch created updated modified lag class \
     group layer at p fdr evalue since until relation rel kind channel category",
];

/// Words in the names of columns that describe an edge, and so are not its ends.
pub(crate) const NEVER_ENDS: [&str; 2] =
    ["timestamp", "year date time suid edge edgeid interaction relation predicate"];

/// The columns of Cytoscape's table of edges, none of which holds an end.
pub(crate) const CYTOSCAPE: &str = "suid name sharedname interaction sharedinteraction selected";

/// Names that are never those of features; the first that a header has names the rows.
pub(crate) const IDENTIFIERS: &str = "node nodeid id nodename vertex vertexid name";

/// Names of a column of nodes, the likeliest first.
pub(crate) const NODES: &str = "node nodeid id name nodename vertex vertexid protein gene user \
    userid item paperid person account";

/// Beside [`NODES`], names of a first column whose distinct whole numbers name rows of features.
pub(crate) const SUBJECTS: &str = "sample patient subject participant customer paper";

/// Names of a column of labels, the likeliest first.
pub(crate) const LABELS: &str =
    "label labels class classlabel category community group cluster modularityclass target type";

/// Beside [`NODES`], words in the heading of a list of nodes. R calls a vector `x`.
pub(crate) const MEMBERS: &str = "seed member symbol genesymbol geneid genename entrez entrezid \
    ensembl uniprot accountid x list";

/// Names of a seed's weight, and of a column of sets beside [`LABELS`].
pub(crate) const SEED_WEIGHTS: &str = "weight weights score confidence";
pub(crate) const SETS: &str = "set setname geneset gsname term goterm pathway disease function";

/// What a file of splits calls its three parts.
pub(crate) const SPLIT_PARTS: [&str; 3] =
    ["train training", "val valid validation dev", "test testing"];

/// What pandas, R or Polars call a saved index, unless they leave it without a name.
const INDEXES: &str = "unnamed0 unnamed01 index level0 indexlevel0 rownames rowid rownr";

/// The arrays of OGB's and PyTorch Geometric's archives.
pub(crate) const EDGE_ARRAY: &str = "edge_index";
pub(crate) const LABEL_ARRAYS: &str = "y node_label labels";
pub(crate) const FEATURE_ARRAYS: &str = "x node_feat features";

/// What programs write for a missing value, and what spreadsheets do for a failed formula.
const MISSING: &str = "na nan null none missing undefined";
pub(crate) const FAILED: &str = "#N/A #DIV/0! #VALUE! #REF! #NUM! #NAME? #NULL!";

/// What people write for a missing label.
const NO_LABEL: &str = "unknown unk unlabeled unlabelled nolabel notlabeled notlabelled unassigned \
    notassigned unclassified unannotated uncategorized uncategorised unspecified notspecified \
    undetermined notdetermined notknown notavailable notapplicable nodata nil tbd tba todo blank empty";

/// Whether `name` is one of the `words`.
pub(crate) fn is_in(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}

/// A column name without case, spaces or punctuation. One of Neo4j's is known by its role or its
/// property.
pub(crate) fn plain_name(name: &str) -> String {
    let name = match neo4j_parts(name) {
        (_, "START_ID", _) => "source",
        (_, "END_ID", _) => "target",
        (_, "ID", _) => "node",
        (property, "int" | "long" | "float" | "double" | "string", _) => property,
        _ => name,
    };
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The parts of a heading of Neo4j's, `[property]:TYPE[(id space)]`.
pub(crate) fn neo4j_parts(name: &str) -> (&str, &str, &str) {
    let (property, kind) = name.split_once(':').unwrap_or((name, ""));
    let mut parts = kind.split_inclusive(['(', ')', '{']);
    let kind = parts.next().unwrap_or_default();
    let space = parts.next().filter(|_| kind.ends_with('(')).unwrap_or_default();
    (property, kind.trim_end_matches(['(', '{']), space)
}

pub(crate) fn is_index(name: &str) -> bool {
    name.is_empty() || is_in(INDEXES, name)
}

/// Whether a cell is empty, or what is written for a missing value, such as `NA`, `NULL`, `\N` or `?`.
pub(crate) fn is_missing(cell: &str) -> bool {
    // Nearly every name fails the first test, which is the quick one.
    let could_be =
        cell.starts_with(['n', 'N', 'm', 'M', 'u', 'U', '#', '\\', '<', '(']) && cell.len() < 10;
    let is_word = || !cell.contains(char::is_numeric) && is_in(MISSING, &plain_name(cell));
    could_be && (cell == "\\N" || is_in(FAILED, cell) || is_word())
        || cell.chars().all(|c| matches!(c, '?' | '-' | '–' | '—' | '.'))
}

/// Whether it is a failed formula or a database's gap, which is no name in any table.
#[inline]
pub(crate) fn is_never_a_name(cell: &[u8]) -> bool {
    matches!(cell, [b'#' | b'\\', ..])
        && str::from_utf8(cell).is_ok_and(|it| it == "\\N" || is_in(FAILED, it))
}

/// Whether a label is a usual word for "no label", such as `NA`, `unknown`, `?` or `-1`.
pub fn sounds_unknown(label: &str) -> bool {
    let is_number = |number| label.parse() == Ok(number);
    is_missing(label)
        || is_in(NO_LABEL, &plain_name(label))
        || [-1.0, -9.0, -99.0, -100.0, -999.0, -9999.0].into_iter().any(is_number)
}

fn find_pair(names: &[String], pair: [String; 2]) -> Option<[usize; 2]> {
    let [a, b] = pair.map(|word| names.iter().position(|name| *name == word));
    Some([a?, b?])
}

/// The columns whose `names` can only be those of an edge's ends.
pub(crate) fn sure_ends(names: &[String]) -> Option<[usize; 2]> {
    END_SUFFIXES.iter().find_map(|suffix| {
        ENDS.iter().find_map(|pair| find_pair(names, pair.map(|word| format!("{word}{suffix}"))))
    })
}

/// Those whose names could as well be nodes.
pub(crate) fn doubtful_ends(names: &[String]) -> Option<[usize; 2]> {
    let stemmed = STEMS.split(' ').flat_map(|stem| {
        [["1", "2"], ["a", "b"]].map(|pair| pair.map(|suffix| format!("{stem}{suffix}")))
    });
    let pairs = DOUBTFUL_ENDS.split(' ').filter_map(|pair| pair.split_once('/'));
    let mut pairs = pairs.map(|(a, b)| [a.into(), b.into()]).chain(stemmed);
    let is_role = |name: &String| {
        [ROLES, TWO_KINDS[0], TWO_KINDS[1]].iter().any(|words| is_role_in(words, name))
    };
    let roles = names.get(..2).is_some_and(|ends| ends[0] != ends[1] && ends.iter().all(is_role));
    pairs.find_map(|pair| find_pair(names, pair)).or(roles.then_some([0, 1]))
}

/// Whether two ends are named like the users and the items of a table of ratings.
pub(crate) fn are_two_kinds(ends: [&str; 2]) -> bool {
    let ([a, b], [who, what]) = (ends.map(plain_name), TWO_KINDS);
    is_role_in(who, &a) && is_role_in(what, &b) || is_role_in(what, &a) && is_role_in(who, &b)
}

fn is_role_in(words: &str, name: &str) -> bool {
    END_SUFFIXES
        .iter()
        .any(|suffix| name.strip_suffix(suffix).is_some_and(|role| is_in(words, role)))
}

/// The columns whose `names` are among `words`, in the order of the words.
pub(crate) fn places(names: &[String], words: &str) -> Vec<usize> {
    words
        .split(' ')
        .flat_map(|word| (0..names.len()).filter(move |&at| names[at] == word))
        .collect()
}
