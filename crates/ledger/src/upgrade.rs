//! The part of a migration that takes the key.

use countersign_store::{records::Listing, sql::Sql};

use crate::{
    cases::Casework,
    ledger::{Affected, Ledger, Writer},
    payables::{Allocation, Payable},
    payments::Payment,
    refusal::Result,
};

impl Ledger {
    pub(crate) async fn upgrade(&self) -> Result<()> {
        let owed = Sql::new("SELECT name FROM upgrades_owed");
        if self.read().await?.fetch_ids::<String>(owed).await?.is_empty() {
            return Ok(());
        }
        let mut writer = self.write().await?;
        let take = Sql::new("DELETE FROM upgrades_owed WHERE name = 'payables'");
        // Another process may have done it meanwhile.
        if take.execute(writer.connection()).await? == 1 {
            allocate_payments(&mut writer).await?;
            mark_signed_cases(&mut writer).await?;
        }
        let take = Sql::new("DELETE FROM upgrades_owed WHERE name = 'lines'");
        if take.execute(writer.connection()).await? == 1 {
            writer.affects(Affected::Undecided(None));
        }
        writer.commit().await
    }
}

/// Version 1 filed a payment under its supplier and number, and knew no payables.
async fn allocate_payments(writer: &mut Writer) -> Result<()> {
    let payments: Vec<Payment> = writer.list(Listing::default()).await?;
    Sql::new("DELETE FROM records WHERE kind = 'payment'").execute(writer.connection()).await?;
    for payment in payments {
        writer.put(&payment).await?;
        if !payment.has_failed() {
            let terms = &payment.terms;
            let line = writer.summary(&terms.case_id).await?;
            let received_at = line.map_or(payment.released_at, |line| line.received_at);
            let payable = Payable::of(terms.debt(), received_at, None);
            payable.save(writer).await?;
            let allocation = Allocation::of(
                &payable,
                terms.money.amount,
                &payment.end_to_end_id,
                Some(&payment.run_id),
                payment.released_at,
            );
            allocation.save(writer).await?;
        }
    }
    Ok(())
}

/// Version 1 did not list casework by whether it is signed.
async fn mark_signed_cases(writer: &mut Writer) -> Result<()> {
    for casework in writer.list::<Casework>(Listing::default()).await? {
        if casework.is_being_signed() {
            writer.put(&casework).await?;
        }
    }
    Ok(())
}
