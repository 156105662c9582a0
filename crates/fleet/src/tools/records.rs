//! The supplier file, the habits, the history, the orders and the watches, read-only.

use std::sync::Arc;

use countersign_domain::{
    evidence::Cited,
    record::{Receipts, Record},
    token::ToolError,
    tools::records::{FindSuppliers, Ordered, ReadHabits, ReadHistory, ReadOrder, ReadWatches},
};
use countersign_store::{
    ReadOnly, Reader, StoreError, batch_history::BatchHistory, clock::Clock, history::Horizon,
};
use jiff::Timestamp;

use super::{Reply, Resources, Serve};
use crate::notebook::Notebook;

/// Where the tools look things up.
pub enum Records {
    Stored(ReadOnly),
    /// There are none but the invoices that came earlier in one batch.
    OfBatch(Arc<BatchHistory>),
}

impl Records {
    pub fn now(&self) -> Timestamp {
        match self {
            Self::Stored(store) => store.clock().now(),
            Self::OfBatch(_) => Clock::default().now(),
        }
    }

    /// Without a store, the answer is empty.
    async fn ask<T: Default, Answer: Future<Output = Result<T, StoreError>>>(
        &self,
        question: impl FnOnce(Reader) -> Answer,
        notebook: &Notebook,
    ) -> Result<T, ToolError> {
        let Self::Stored(store) = self else { return Ok(T::default()) };
        let answer = async { question(store.read().await?).await };
        answer.await.map_err(|error| unavailable(error, notebook))
    }
}

impl Serve<FindSuppliers> for Resources {
    async fn serve(
        &self,
        request: &FindSuppliers,
        notebook: &Notebook,
        receipts: &mut Receipts,
    ) -> Reply<FindSuppliers> {
        let question =
            |mut reader: Reader| async move { reader.suppliers_under(&request.keys).await };
        let found = self.records.ask(question, notebook).await?;
        Ok(cite(found, receipts, |supplier| Record::Supplier { supplier }))
    }
}

impl Serve<ReadHabits> for Resources {
    async fn serve(
        &self,
        request: &ReadHabits,
        notebook: &Notebook,
        receipts: &mut Receipts,
    ) -> Reply<ReadHabits> {
        let question =
            |mut reader: Reader| async move { reader.habits(&request.supplier_id).await };
        let found = self.records.ask(question, notebook).await?;
        Ok(cite(Vec::from_iter(found), receipts, |habits| Record::Habits { habits }).pop())
    }
}

impl Serve<ReadHistory> for Resources {
    async fn serve(
        &self,
        request: &ReadHistory,
        notebook: &Notebook,
        receipts: &mut Receipts,
    ) -> Reply<ReadHistory> {
        let horizon = notebook.entries().horizon.unwrap_or(Horizon::EVERYTHING);
        let question = |mut reader: Reader| async move { reader.history(request, horizon).await };
        let found = match &self.records {
            Records::OfBatch(batch) => batch.history(request, horizon),
            stored => stored.ask(question, notebook).await?,
        };
        Ok(cite(found, receipts, |invoice| Record::PastInvoice { invoice }))
    }
}

impl Serve<ReadOrder> for Resources {
    async fn serve(
        &self,
        request: &ReadOrder,
        notebook: &Notebook,
        receipts: &mut Receipts,
    ) -> Reply<ReadOrder> {
        let horizon = notebook.entries().horizon.unwrap_or(Horizon::EVERYTHING);
        let question = |mut reader: Reader| async move { reader.ordered(request, horizon).await };
        let found = self.records.ask(question, notebook).await?;
        Ok(found.map(|(orders, billed)| Ordered {
            orders: cite(orders, receipts, |order| Record::Order { order }),
            billed: cite(billed, receipts, |invoice| Record::PastInvoice { invoice }),
        }))
    }
}

impl Serve<ReadWatches> for Resources {
    async fn serve(
        &self,
        request: &ReadWatches,
        notebook: &Notebook,
        receipts: &mut Receipts,
    ) -> Reply<ReadWatches> {
        let question =
            |mut reader: Reader| async move { reader.watches_sharing(&request.traces).await };
        let found = self.records.ask(question, notebook).await?;
        Ok(cite(found, receipts, |watch| Record::Watch { watch }))
    }
}

fn cite<T: Clone>(
    found: Vec<T>,
    receipts: &mut Receipts,
    record: fn(Box<T>) -> Record,
) -> Vec<Cited<T>> {
    let keep = |value: T| {
        let source = receipts.keep(record(Box::new(value.clone())));
        Cited::new(value, source)
    };
    found.into_iter().map(keep).collect()
}

/// An outage is no reason to hold an honest invoice for good: the case is tried again instead.
fn unavailable(error: StoreError, notebook: &Notebook) -> ToolError {
    let why = ToolError::Unavailable(error.to_string());
    if matches!(error, StoreError::Database(_)) {
        notebook.entries().outage = Some(error);
    }
    why
}
