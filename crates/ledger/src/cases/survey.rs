//! Looks at once for the records that the reviews of several new cases will ask for. One that is
//! left out here is only asked for by itself.

use countersign_store::{Result, records::By};

use super::{Cancellation, Casework, Mention, Reading, mention};
use crate::{
    ledger::Writer,
    suppliers::{AccountNotice, Change},
};

pub(crate) async fn survey_for(writer: &mut Writer, readings: &[&Reading]) -> Result<()> {
    let [mut cases, mut accounts, mut suppliers, mut numbers, mut likenesses]: [Vec<String>; 5] =
        Default::default();
    for reading @ Reading { case_id, bill, .. } in readings {
        cases.push(case_id.to_string());
        let Some(supplier_id) = &bill.supplier_id else { continue };
        suppliers.push(supplier_id.to_string());
        accounts.extend(bill.accounts.first().map(|account| account.key()));
        if let Some(number) = &bill.number {
            numbers.push(mention::subject(supplier_id, number));
            likenesses.push(reading.likeness(Some(supplier_id)));
        }
    }
    writer.survey::<Casework>(By::Id, cases).await?;
    writer.survey::<Cancellation>(By::Subject, suppliers.clone()).await?;
    writer.survey::<Change>(By::Subject, suppliers).await?;
    writer.survey::<AccountNotice>(By::Subject, accounts).await?;
    writer.survey::<Mention>(By::Subject, numbers).await?;
    writer.survey::<Reading>(By::Subject, likenesses).await
}
