//! Criterion benchmarks of every job that has a peer, beside that peer on the same input.
#![allow(missing_docs, reason = "Criterion's macros define public items")]

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use wayfront::Planner;
use wayfront_bench::{Baseline, LoadedInput, ROWS, Size};

/// The same every time, so that Criterion can compare runs.
const SEED: u64 = 1;

fn compare_with_peers(criterion: &mut Criterion) {
    for row in ROWS.iter().filter(|row| matches!(row.baselines, [Baseline::Peer(..), ..])) {
        let directory = tempfile::tempdir().unwrap();
        row.write_input(directory.path(), Size::Normal, SEED).unwrap();
        let input = LoadedInput::new(directory.path()).unwrap();
        let mut group = criterion.benchmark_group(row.name);
        let mut own_work = row.job.prepare(directory.path(), Planner::new()).unwrap();
        group.bench_function("wayfront", |bencher| bencher.iter(|| own_work().unwrap()));
        for baseline in row.baselines {
            if let Baseline::Peer(name, peer) = baseline {
                let (mut peer_work, answer) = (peer(&input).unwrap(), own_work().unwrap());
                group.bench_function(*name, |bencher| bencher.iter(|| assert_eq!(peer_work().unwrap(), answer)));
            }
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = compare_with_peers
}
criterion_main!(benches);
