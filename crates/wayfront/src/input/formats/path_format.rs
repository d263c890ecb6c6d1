//! The formats of a multi-agent plan.

use std::path::Path;

use crate::base::keyword::keyword_enum;

keyword_enum! {
    /// The format of a multi-agent plan. The two text formats give a cell's coordinates in opposite orders.
    #[derive(Default)]
    pub enum PathFormat is "a path format" {
        /// `Agent 0:(row,column)->(row,column)->`, one line per agent, as MAPF-LNS2 and EECBS write.
        #[default]
        ByAgent = "by-agent",
        /// `0:(x,y),(x,y),`, one line per tick, as LaCAM writes and mapf-visualizer reads.
        ByTick = "by-tick",
        /// `{"routes": [...]}`, the only format that holds departure times and agents that leave.
        Json = "json",
    }
}

impl PathFormat {
    /// Returns [`Json`](Self::Json) if the extension of `path` is `.json`, and otherwise the default.
    pub fn from_path(path: &Path) -> Self {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            Self::Json
        } else {
            Self::default()
        }
    }
}
