//! Where packs are read: away from the threads that serve connections.

use std::sync::{LazyLock, mpsc};

use anyhow::{Context, Result};
use tokio::sync::{Semaphore, oneshot};

/// Anything longer would keep the short reads waiting for milliseconds.
const LONGEST_SHORT_READ: u64 = 1 << 20;

type Job = Box<dyn FnOnce() + Send>;

/// One thread makes nearly all that the cache holds. The system's allocator keeps freed memory for
/// the thread that took it, so with several the process would grow to twice the cache's size.
static SHORT_READS: LazyLock<mpsc::Sender<Job>> = LazyLock::new(|| {
    let (sender, jobs) = mpsc::channel::<Job>();
    // If it cannot start, each job is refused.
    let _ = std::thread::Builder::new()
        .name("packs".into())
        .spawn(move || jobs.into_iter().for_each(|job| job()));
    sender
});

static LONG_READS: Semaphore = Semaphore::const_new(2);

/// Runs a read of at most so many bytes.
pub(super) async fn run<T: Send + 'static>(
    bytes: u64,
    read: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    if bytes > LONGEST_SHORT_READ {
        let _turn = LONG_READS.acquire().await?;
        return tokio::task::spawn_blocking(read).await?;
    }
    let (done, outcome) = oneshot::channel();
    let _ = SHORT_READS.send(Box::new(move || drop(done.send(read()))));
    outcome.await.context("the packs' thread is not running")?
}
