//! Compares the product's books with the bank's files, and its queue with its cases.

use anyhow::Result;
use countersign_ledger::payments::RunFile;
use countersign_store::{audit::EntryFilter, records::Listing, sql::Sql};
use serde_json::Value;

use super::{
    bank::{self, Transfer},
    company::Bill,
    tally::Invariant,
    walk::Walk,
};

impl Walk {
    /// The transfers in the latest files.
    pub(super) async fn transfers(&self, files: Option<i64>) -> Result<Vec<Transfer>> {
        let files: Vec<RunFile> =
            self.office.list(Listing { limit: files, ..Listing::default() }).await?;
        Ok(files.iter().flat_map(|file| bank::transfers(&file.text)).collect())
    }

    pub(super) async fn check_books(&mut self) -> Result<()> {
        let filed = self.transfers(None).await?;
        let mut reader = self.office.ledger().read().await?;
        let released =
            EntryFilter { action: Some("payment.released".into()), ..Default::default() };
        let entries = reader.entries(&released, i64::MAX).await?;
        let allocations: Vec<(String,)> =
            Sql::new("SELECT body FROM allocations").fetch(reader.connection()).await?;

        let judged = self.oracle.payments.iter().map(|it| it.transfer.clone());
        let logged = entries.iter().map(|entry| logged_payment(entry.detail.get()));
        let allocated = allocations.iter().map(|(body,)| {
            ["/payment", "/money/amount", "/money/currency"].map(|path| text(body, path))
        });
        let standing = self.oracle.payments.iter().filter(|it| !it.is_returned).map(|it| {
            let Transfer { id, bill, .. } = it.transfer.clone();
            [id, bill.amount, bill.currency]
        });
        let in_files = filed.iter().map(|it| (it.run.clone(), it.bill.clone()));
        for (agree, what) in [
            (sorted(in_files) == sorted(logged), "the log's releases"),
            (sorted(filed) == sorted(judged), "what people released"),
            (sorted(standing) == sorted(allocated), "the allocations"),
        ] {
            self.tally
                .check(Invariant::BooksAgree, agree, || format!("the files differ from {what}"));
        }
        Ok(())
    }

    /// Reads every line first, since opening a case puts lines right.
    pub(super) async fn check_queue(&mut self, with_done_cases: bool) -> Result<()> {
        let (ledger, mut lines) = (self.office.ledger(), Vec::new());
        for case in self.oracle.cases.iter().filter(|case| with_done_cases || !case.is_done) {
            let id = case.id.as_str().into();
            lines.push((ledger.read().await?.summary(&id).await?.map(|line| line.stage), id));
        }
        for (listed, id) in lines {
            let stage = ledger.review(&id).await?.stage();
            self.tally.check(Invariant::QueueIsCurrent, listed == Some(stage), || {
                format!("case {id} is {stage:?}, and listed as {listed:?}")
            });
        }
        Ok(())
    }

    pub(super) async fn check_log(&mut self) -> Result<()> {
        let verified = self.office.ledger().store().verify_log(None).await?;
        self.tally.check(Invariant::LogVerifies, verified.is_ok(), || format!("{verified:?}"));
        Ok(())
    }
}

fn logged_payment(detail: &str) -> (String, Bill) {
    let [payee, number, amount, currency, account] =
        ["payee", "invoice_number", "amount", "currency", "account"]
            .map(|name| text(detail, &format!("/terms/{name}")));
    (text(detail, "/run"), Bill { payee, number, amount, currency, account })
}

fn text(json: &str, path: &str) -> String {
    let json: Value = serde_json::from_str(json).unwrap_or_default();
    json.pointer(path).and_then(Value::as_str).unwrap_or_default().to_owned()
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}
