//! Blocking a supplier, retiring an account and withdrawing a sender.

use countersign_domain::id::SupplierId;

use super::Human;
use crate::{
    refusal::{Result, require, stated},
    suppliers::{Restriction, revise},
};

impl Human {
    /// It is never refused for coming from an old page, since it can only keep money in.
    pub async fn restrict(
        &self,
        supplier_id: &SupplierId,
        restriction: &Restriction,
        reason: &str,
    ) -> Result<()> {
        let (mut writer, mut supplier) = self.begin_on_supplier(supplier_id).await?;
        let stamp = self.stamp(&writer, &stated(reason, "a reason")?);
        match restriction {
            Restriction::Block => require(
                supplier.blocked_by.replace(stamp.clone()).is_none(),
                "This supplier is blocked already. If someone has asked to lift that, turn the change down.",
            ),
            Restriction::Retire(account) => require(
                supplier.holds(account),
                "That account is not verified for this supplier now, so it cannot be paid anyway.",
            ),
            Restriction::WithdrawSender(sender) => require(
                supplier.confirmed_senders.contains(sender),
                "That sender is not confirmed for this supplier now.",
            ),
        }?;
        restriction.impose(&mut writer, &mut supplier, &stamp).await?;
        revise(&mut writer, &supplier).await?;
        writer.commit().await
    }
}
