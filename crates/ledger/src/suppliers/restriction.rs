//! What can only keep money in. It takes one person and acts at once, and undoing it is a change.

use countersign_domain::{
    account::Account,
    supplier::{Stamp, Supplier},
};
use countersign_store::{Result, audit::Event};
use serde_json::json;

use super::{Change, ChangeState, Detail, Edit};
use crate::ledger::Writer;

#[derive(Clone, Debug)]
pub enum Restriction {
    Block,
    Retire(Account),
    WithdrawSender(String),
}

impl Restriction {
    /// The caller saves the record.
    pub(crate) async fn impose(
        &self,
        writer: &mut Writer,
        supplier: &mut Supplier,
        stamp: &Stamp,
    ) -> Result<()> {
        let reason = &stamp.reason;
        let (action, detail, undoing) = match self {
            Self::Block => {
                supplier.blocked = true;
                ("supplier.blocked", json!({ "reason": reason }), Some(Edit::Unblock))
            }
            Self::Retire(account) => {
                let detail = Detail::Account(account.clone());
                detail.take_from(supplier, stamp);
                let logged = json!({ "account": account, "reason": reason });
                ("account.retired", logged, Some(Edit::Add(detail)))
            }
            Self::WithdrawSender(sender) => {
                supplier.confirmed_senders.retain(|confirmed| confirmed != sender);
                ("supplier.sender_withdrawn", json!({ "sender": sender, "reason": reason }), None)
            }
        };
        writer.audit(Event::new(&stamp.by, action, &supplier.id, detail));
        // Those who asked for these, called or approved did not know of it.
        for mut change in Change::open(writer, Some(&supplier.id)).await? {
            if undoing.iter().any(|edit| change.has(edit)) {
                change.end(writer, ChangeState::Lapsed, stamp.clone()).await?;
            }
        }
        Ok(())
    }
}
