//! Lets writes that wait at the same time share a transaction. A commit costs a flush to disk and a
//! wait at the end of the audit log, which under load is most of what a write costs. They share
//! statements too, since every other writer waits for each round trip to the database.

use std::sync::Arc;

use tokio::{
    runtime::Handle,
    sync::{mpsc, oneshot},
    task::spawn_blocking,
};

use super::{Store, StoreError, Writer};

const LARGEST_GROUP: usize = 32;

/// Whatever opens transactions.
pub trait Database: Clone + Send + Sync + 'static {
    type Writer: Send;
    type Error: Send;

    fn begin(&self) -> impl Future<Output = Result<Self::Writer, Self::Error>> + Send;
    fn commit(writer: Self::Writer) -> impl Future<Output = Result<(), Self::Error>> + Send;
}

impl Database for Store {
    type Writer = Writer;
    type Error = StoreError;

    async fn begin(&self) -> Result<Writer, StoreError> {
        self.write().await
    }

    async fn commit(writer: Writer) -> Result<(), StoreError> {
        writer.commit().await
    }
}

/// A change that is safe to make twice, since a commit that seemed to fail may have succeeded.
pub trait Write<D: Database = Store>: Send + Sync + 'static {
    type Done: Send + 'static;

    /// Makes these changes in their order, and says what came of each.
    fn apply(
        group: &[&Self],
        writer: &mut D::Writer,
    ) -> impl Future<Output = Result<Vec<Self::Done>, D::Error>> + Send;
}

type Waiting<W, D> = (Arc<W>, oneshot::Sender<<W as Write<D>>::Done>);

/// Its task ends when this handle is dropped.
pub struct GroupCommit<W: Write<D>, D: Database = Store> {
    database: D,
    /// Bounded by its callers, each of which waits for its write.
    queue: mpsc::UnboundedSender<Waiting<W, D>>,
}

impl<W: Write<D>, D: Database> GroupCommit<W, D> {
    pub fn start(database: &D) -> Self {
        let (queue, waiting) = mpsc::unbounded_channel();
        tokio::spawn(commit_groups(database.clone(), waiting));
        Self { database: database.clone(), queue }
    }

    /// The write takes its place in the queue at this call. The future ends once it is durable.
    pub fn write(&self, write: W) -> impl Future<Output = Result<W::Done, D::Error>> {
        let (write, (reply, done)) = (Arc::new(write), oneshot::channel());
        drop(self.queue.send((write.clone(), reply)));
        async move {
            if let Ok(done) = done.await {
                return Ok(done);
            }
            // Its group failed, perhaps through no fault of this write.
            let mut writer = self.database.begin().await?;
            let done = W::apply(&[&write], &mut writer).await?.remove(0);
            D::commit(writer).await.map(|()| done)
        }
    }
}

/// Each group has a thread. As a task it would wait behind other work after every statement,
/// while every other writer waits for it.
async fn commit_groups<W: Write<D>, D: Database>(
    database: D,
    mut waiting: mpsc::UnboundedReceiver<Waiting<W, D>>,
) {
    while let Some(first) = waiting.recv().await {
        let database = database.clone();
        let commit = spawn_blocking(move || {
            // A failure drops the replies, which tells each caller to try alone.
            drop(Handle::current().block_on(commit_group(&database, first, &mut waiting)));
            waiting
        });
        let Ok(rest) = commit.await else { return };
        waiting = rest;
    }
}

/// Takes in the writes that come while it waits for the database.
async fn commit_group<W: Write<D>, D: Database>(
    database: &D,
    first: Waiting<W, D>,
    waiting: &mut mpsc::UnboundedReceiver<Waiting<W, D>>,
) -> Result<(), D::Error> {
    let writer = database.begin().await;
    let others = std::iter::from_fn(|| waiting.try_recv().ok());
    let (group, replies): (Vec<_>, Vec<_>) =
        [first].into_iter().chain(others).take(LARGEST_GROUP).unzip();

    let mut writer = writer?;
    let done = W::apply(&Vec::from_iter(group.iter().map(Arc::as_ref)), &mut writer).await?;
    D::commit(writer).await?;
    // A caller may have given up.
    replies.into_iter().zip(done).for_each(|(reply, done)| drop(reply.send(done)));
    Ok(())
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;

    use super::*;
    use crate::Result;

    struct TakeNumber {
        then_fail: bool,
    }

    impl Write for TakeNumber {
        type Done = i64;

        async fn apply(group: &[&Self], writer: &mut Writer) -> Result<Vec<i64>> {
            let mut numbers = Vec::new();
            for write in group {
                numbers.push(writer.next_number("test").await?);
                if write.then_fail {
                    return Err(StoreError::NoKey);
                }
            }
            Ok(numbers)
        }
    }

    async fn numbers(failures: impl Iterator<Item = bool>) -> Vec<Option<i64>> {
        let commits = GroupCommit::start(&Store::throwaway().await.unwrap().0);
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
