//! The result of validating a route or a plan.

use pyo3::prelude::*;
use wayfront::Violation;
use wayfront::report::Report;

use crate::records::{self, to_cell_tuple};

pub fn create_verdict<'py>(
    py: Python<'py>,
    violations: &[Violation],
    report: &impl Report,
) -> PyResult<Bound<'py, PyAny>> {
    let fields =
        violations.iter().map(|it| (it.rule.word(), it.tick, to_cell_tuple(it.cell), &it.agents, it.to_string()));
    records::create_record(
        py,
        "Verdict",
        (records::create_records(py, "Violation", fields)?, report.to_string(), report.to_json()),
    )
}
