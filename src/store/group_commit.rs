//! Lets writes that wait at the same time share a transaction. A commit costs a flush to disk and a
//! turn at the end of the audit log, which under load is most of what a write costs.

use std::sync::Arc;

use tokio::sync::{mpsc, oneshot};

use super::{Result, Store, Writer};

const LARGEST_GROUP: usize = 32;

/// A change that is safe to make twice, since a commit that seemed to fail may have succeeded.
pub(crate) trait Write: Send + Sync + 'static {
    type Done: Send;

    fn apply(&self, writer: &mut Writer) -> impl Future<Output = Result<Self::Done>> + Send;
}

type Waiting<W> = (Arc<W>, oneshot::Sender<<W as Write>::Done>);

/// Its task ends when this handle is dropped.
pub(crate) struct GroupCommit<W: Write> {
    store: Store,
    /// Bounded by its callers, each of which waits for its write.
    queue: mpsc::UnboundedSender<Waiting<W>>,
}

impl<W: Write> GroupCommit<W> {
    pub(crate) fn start(store: &Store) -> Self {
        let (queue, waiting) = mpsc::unbounded_channel();
        tokio::spawn(commit_groups(store.clone(), waiting));
        Self { store: store.clone(), queue }
    }

    /// The write takes its place in the queue at this call. The future ends once it is durable.
    pub(crate) fn write(&self, write: W) -> impl Future<Output = Result<W::Done>> {
        let (write, (reply, done)) = (Arc::new(write), oneshot::channel());
        drop(self.queue.send((write.clone(), reply)));
        async move {
            if let Ok(done) = done.await {
                return Ok(done);
            }
            // Its group failed, perhaps through no fault of this write.
            let mut writer = self.store.write().await?;
            let done = write.apply(&mut writer).await?;
            writer.commit().await.map(|()| done)
        }
    }
}

async fn commit_groups<W: Write>(store: Store, mut waiting: mpsc::UnboundedReceiver<Waiting<W>>) {
    while let Some(first) = waiting.recv().await {
        // A failure drops the replies, which tells each caller to try alone.
        drop(commit_group(&store, first, &mut waiting).await);
    }
}

/// Takes in the writes that come while it waits for the database.
async fn commit_group<W: Write>(
    store: &Store,
    first: Waiting<W>,
    waiting: &mut mpsc::UnboundedReceiver<Waiting<W>>,
) -> Result<()> {
    let writer = store.write().await;
    let others = std::iter::from_fn(|| waiting.try_recv().ok());
    let group: Vec<_> = [first].into_iter().chain(others).take(LARGEST_GROUP).collect();
    let (mut writer, mut replies) = (writer?, Vec::new());
    for (write, reply) in group {
        replies.push((reply, write.apply(&mut writer).await?));
    }
    writer.commit().await?;
    // A caller may have given up.
    replies.into_iter().for_each(|(reply, done)| drop(reply.send(done)));
    Ok(())
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;

    use super::*;
    use crate::store::StoreError;

    struct TakeNumber {
        then_fail: bool,
    }

    impl Write for TakeNumber {
        type Done = i64;

        async fn apply(&self, writer: &mut Writer) -> Result<i64> {
            let number = writer.next_number("test").await?;
            if self.then_fail { Err(StoreError::NoKey) } else { Ok(number) }
        }
    }

    async fn numbers(failures: impl Iterator<Item = bool>) -> Vec<Option<i64>> {
        let commits = GroupCommit::start(&Store::throwaway().await.unwrap());
        let mut writes: Vec<_> =
            failures.map(|then_fail| commits.write(TakeNumber { then_fail })).collect();
        // Not the order in which they are awaited counts, but that in which they were made.
        writes.reverse();
        join_all(writes).await.into_iter().rev().map(Result::ok).collect()
    }

    #[tokio::test]
    async fn writes_are_made_once_each_and_in_order() {
        let expected: Vec<_> = (1..=100).map(Some).collect();
        assert_eq!(numbers([false; 100].into_iter()).await, expected);
    }

    #[tokio::test]
    async fn a_write_that_fails_leaves_no_trace_and_takes_no_other_with_it() {
        let mut numbers = numbers([false, true, false].into_iter()).await;
        assert_eq!(numbers.remove(1), None);
        numbers.sort();
        assert_eq!(numbers, [Some(1), Some(2)]);
    }
}
