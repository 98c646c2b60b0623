//! The kinds of evidence that an answer can rest on.

/// A kind of evidence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Source {
    /// Known labels, as they spread through the graph.
    NearbyLabels,
    /// Known neighbours, told apart by the direction, the sign and the kind of the link.
    KindsOfLink,
    /// A node's own features.
    Features,
    /// The features of the nodes around it.
    NearbyFeatures,
    /// Rules that combine its features with those and the labels around it.
    Rules,
    /// Which nodes it is linked to, how many, and in which way.
    LinkPatterns,
    /// How common each class is.
    ClassShares,
}

impl Source {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::NearbyLabels,
        Self::KindsOfLink,
        Self::Features,
        Self::NearbyFeatures,
        Self::Rules,
        Self::LinkPatterns,
        Self::ClassShares,
    ];

    /// What a summary calls it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::NearbyLabels => "nearby labels",
            Self::KindsOfLink => "labels by direction, sign or kind of link",
            Self::Features => "own features",
            Self::NearbyFeatures => "nearby features",
            Self::Rules => "rules on features and neighbours",
            Self::LinkPatterns => "patterns of links",
            Self::ClassShares => "class shares",
        }
    }
}
