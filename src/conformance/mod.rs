//! The calls that a compiler must accept, and those that it must refuse.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accept,
    Reject,
}

impl Verdict {
    pub const ALL: [Self; 2] = [Self::Accept, Self::Reject];

    /// The folder of the tests with this verdict.
    pub fn folder(self) -> &'static str {
        match self {
            Self::Accept => "accept",
            Self::Reject => "reject",
        }
    }

    pub fn of_folder(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|verdict| verdict.folder() == name)
    }
}
