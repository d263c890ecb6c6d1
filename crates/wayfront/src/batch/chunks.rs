//! An ordered parallel map with adaptive chunk sizes.
//!
//! A row may take microseconds or seconds, so each thread sizes its next chunk from the duration of its last one. That
//! amortizes synchronization over fast rows, and keeps the load balanced and the latency low for slow ones.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

const TARGET_CHUNK_DURATION: Duration = Duration::from_millis(1);
const MAX_CHUNK_ROWS: usize = 256;
/// The undelivered chunks per thread at which workers block. This bounds the memory.
const MAX_PENDING_CHUNKS: usize = 16;

/// Processes rows `0..row_count` on up to `thread_count` threads, and passes the chunks to `receive` in row order.
///
/// A thread that claims a chunk first enqueues a channel for it. So the queue is in row order whichever chunk is
/// finished first, and a full queue applies backpressure.
pub(super) fn process_in_order<Chunk: Default + Send, E, W: FnMut(&mut Chunk, usize)>(
    thread_count: usize,
    row_count: usize,
    create_processor: impl Fn() -> W + Sync,
    mut receive: impl FnMut(Chunk) -> Result<(), E>,
) -> Result<(), E> {
    let thread_count = match thread_count.min(row_count) {
        0 | 1 => 1,
        max_threads => max_threads.min(thread::available_parallelism().map_or(1, usize::from)),
    };
    let (mut unclaimed, is_cancelled) = (0..row_count, AtomicBool::new(false));
    let create_worker = || ChunkWorker { process_row: create_processor(), chunk_size: 1, is_cancelled: &is_cancelled };
    if thread_count == 1 {
        let mut chunk_worker = create_worker();
        while let Some(rows) = chunk_worker.claim_rows(&mut unclaimed) {
            receive(chunk_worker.process_chunk(rows))?;
        }
        return Ok(());
    }

    let unclaimed = Mutex::new(unclaimed);
    let run_thread = |queue: mpsc::SyncSender<mpsc::Receiver<Chunk>>| -> Option<()> {
        let mut chunk_worker = create_worker();
        loop {
            let (sender, receiver) = mpsc::sync_channel(1);
            let mut unclaimed = unclaimed.lock().ok()?;
            let rows = chunk_worker.claim_rows(&mut unclaimed)?;
            queue.send(receiver).ok()?;
            drop(unclaimed);
            sender.send(chunk_worker.process_chunk(rows)).ok()?;
        }
    };
    thread::scope(|scope| {
        let (queue, pending_chunks) = mpsc::sync_channel(thread_count * MAX_PENDING_CHUNKS);
        for queue in std::iter::repeat_n(queue, thread_count) {
            scope.spawn(|| run_thread(queue));
        }
        let result = pending_chunks.into_iter().map_while(|receiver| receiver.recv().ok()).try_for_each(receive);
        is_cancelled.store(true, Ordering::Relaxed);
        result
    })
}

struct ChunkWorker<'a, W> {
    process_row: W,
    /// The number of rows to claim next.
    chunk_size: usize,
    is_cancelled: &'a AtomicBool,
}

impl<W> ChunkWorker<'_, W> {
    /// Chunks shrink toward the end, so that the threads finish together.
    fn claim_rows(&self, unclaimed: &mut Range<usize>) -> Option<Range<usize>> {
        let rows = unclaimed.start..unclaimed.start + self.chunk_size.min(unclaimed.len().div_ceil(8));
        unclaimed.start = rows.end;
        (!rows.is_empty()).then_some(rows)
    }

    fn process_chunk<Chunk: Default>(&mut self, rows: Range<usize>) -> Chunk
    where
        W: FnMut(&mut Chunk, usize),
    {
        let (start_time, mut chunk) = (Instant::now(), Chunk::default());
        let active_rows = rows.clone().take_while(|_| !self.is_cancelled.load(Ordering::Relaxed));
        active_rows.for_each(|row| (self.process_row)(&mut chunk, row));
        let target_size = rows.len() as f64 * TARGET_CHUNK_DURATION.div_duration_f64(start_time.elapsed());
        self.chunk_size = (target_size as usize).clamp(1, MAX_CHUNK_ROWS.min(2 * rows.len()));
        chunk
    }
}
