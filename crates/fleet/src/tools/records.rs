//! The supplier file, the habits, the history, the orders and the watches, read-only.

use countersign_domain::{
    evidence::Cited,
    record::{Receipts, Record},
    token::ToolError,
    tools::records::{FindSuppliers, Ordered, ReadHabits, ReadHistory, ReadOrder, ReadWatches},
};
use countersign_store::{StoreError, history::Horizon};

use super::{Reply, Resources, Serve};
use crate::notebook::Notebook;

impl Serve<FindSuppliers> for Resources {
    async fn serve(
        &self,
        request: &FindSuppliers,
        notebook: &Notebook,
        receipts: &mut Receipts,
    ) -> Reply<FindSuppliers> {
        let question = async { self.store.read().await?.suppliers_under(&request.keys).await };
        let found = ask(self.store.may_hold_records(), question, notebook).await?;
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
        let question = async { self.store.read().await?.habits(&request.supplier_id).await };
        let found = ask(self.store.may_hold_records(), question, notebook).await?;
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
        let question = async { self.store.read().await?.history(request, horizon).await };
        let found = ask(self.store.may_hold_history(), question, notebook).await?;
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
        let question = async { self.store.read().await?.ordered(request, horizon).await };
        let found = ask(self.store.may_hold_records(), question, notebook).await?;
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
        let question = async { self.store.read().await?.watches_sharing(&request.traces).await };
        let found = ask(self.store.may_hold_records(), question, notebook).await?;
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

/// A store that is sure to have nothing is not asked.
async fn ask<T: Default>(
    may_hold_any: bool,
    question: impl Future<Output = Result<T, StoreError>>,
    notebook: &Notebook,
) -> Result<T, ToolError> {
    if !may_hold_any {
        return Ok(T::default());
    }
    question.await.map_err(|error| unavailable(error, notebook))
}

/// An outage is no reason to hold an honest invoice for good: the case is tried again instead.
fn unavailable(error: StoreError, notebook: &Notebook) -> ToolError {
    let why = ToolError::Unavailable(error.to_string());
    if matches!(error, StoreError::Database(_)) {
        notebook.entries().outage = Some(error);
    }
    why
}
