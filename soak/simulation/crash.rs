//! Cuts an act short, and finds out from the tables how much of it happened.

use std::{collections::BTreeSet, future::poll_fn, pin::pin, task::Poll};

use anyhow::Result;
use countersign_store::{Store, sql::Sql};

use super::act::Act;

/// Drops the work where it stands once it has waited this often, and then gives `None`.
pub(super) async fn cut_short<T>(mut waits: usize, work: impl Future<Output = T>) -> Option<T> {
    let mut work = pin!(work);
    poll_fn(|context| match work.as_mut().poll(context) {
        Poll::Pending if waits > 0 => {
            waits -= 1;
            Poll::Pending
        }
        Poll::Pending => Poll::Ready(None),
        Poll::Ready(done) => Poll::Ready(Some(done)),
    })
    .await
}

/// The rows that acts write, each as a kind, an id and a version.
pub(super) struct Rows(BTreeSet<(String, String, String)>);

impl Rows {
    /// With the log's entries after `seq`, whose kind is their action and whose id is their subject.
    pub(super) async fn of(store: &Store, seq: i64) -> Result<Self> {
        let mut sql = Sql::new(
            "SELECT kind, id, tag FROM records
             UNION ALL SELECT 'allocation', payment, tag FROM allocations
             UNION ALL SELECT 'supplier', supplier_id, tag FROM supplier_versions
             UNION ALL SELECT 'history', id, '' FROM past_invoices WHERE arrival = 0
             UNION ALL SELECT action, subject, CAST(seq AS TEXT) FROM audit_log WHERE seq > ",
        );
        sql.bind(seq);
        // A commit that was under way at the crash ends before the next writer begins.
        let mut writer = store.write().await?;
        Ok(Self(sql.fetch(writer.connection()).await?.into_iter().collect()))
    }

    /// Whether the act happened, or else the rows that show a part of it.
    pub(super) fn outcome(&self, after: &Self, act: &Act) -> Result<bool, String> {
        let changed: Vec<_> = self.0.symmetric_difference(&after.0).collect();
        let mut unclaimed = changed.clone();
        let is_whole = footprint(act).into_iter().all(|(kinds, id)| {
            let fits = |row: &&(String, String, String)| {
                kinds.split('|').any(|kind| kind == row.0) && id.is_none_or(|id| id == row.1)
            };
            unclaimed.iter().position(fits).map(|place| unclaimed.swap_remove(place)).is_some()
        });
        if is_whole || changed.is_empty() {
            return Ok(is_whole);
        }
        Err(format!("{:?}", changed.iter().map(|(kind, ..)| kind).collect::<Vec<_>>()))
    }
}

/// The rows that the whole act changes: the kinds that each may have, and its id if that is known.
fn footprint(act: &Act) -> Vec<(&'static str, Option<&str>)> {
    let (for_each_case, besides): (&[_], &[_]) = match act {
        Act::Correct(..) => (&["casework", "case.corrected"], &[]),
        Act::Answer(..) => (&["casework", "case.answered"], &[]),
        Act::Sign { .. } | Act::SignBatch(_) => (&["casework", "case.signed"], &[]),
        Act::Reject(_) | Act::Close(_) | Act::Reopen(_) => (&["casework", "case.decided"], &[]),
        Act::Release(_) => (&["casework", "payment.released"], &["run", "run_file"]),
        Act::CallFromCase(..) | Act::CallFromCard(..) => (&[], &["change", "change.called_back"]),
        Act::Approve(_) => (&[], &["change", "change.seconded"]),
        Act::ImportSupplier { .. } => (&[], &["suppliers.imported"]),
        Act::Retire { .. } => (&[], &["supplier", "account.retired"]),
        Act::RequestMerge => (&[], &["change", "change.requested"]),
        Act::ImportPaid(_) => (&[], &["history", "history.imported"]),
        Act::ReportReturn(_) => (&[], &["request", "payment.return_reported"]),
        Act::SecondReturn { .. } => {
            (&[], &["request", "payment", "allocation", "casework", "payment.updated"])
        }
        Act::SwitchPolicy { .. } => (&[], &["policy|request", "policy.switched_on|request.made"]),
        Act::SecondPolicy { .. } => (&[], &["request", "policy", "policy.switched_on"]),
        Act::Disable(_) => (&[], &["user", "user.disabled"]),
        Act::Reset(_) => (&[], &["user", "user.reset"]),
    };
    let mut rows: Vec<_> = besides.iter().map(|kind| (*kind, None)).collect();
    for page in act.pages() {
        rows.extend(for_each_case.iter().map(|kind| (*kind, Some(page.case.as_str()))));
        if matches!(act, Act::Release(_)) {
            rows.extend([("payment", None), ("allocation", None)]);
        }
    }
    rows
}
