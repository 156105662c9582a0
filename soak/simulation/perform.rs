//! Carries an act out through the product's own handles.

use countersign_domain::invoice::{Kind, PastInvoice};
use countersign_ledger::{
    Rail,
    cases::{Correctable, Correction, Decision},
    human::{Assent, CallbackReport, Release, Seen},
    people::Amendment,
    refusal::{Refusal, Result},
    suppliers::{CallbackOutcome, Restriction},
};

use super::{
    act::{Act, Call, Field, Page, Return},
    company::{Bill, PEOPLE, Person, TWINS, vendor_named},
    office::{Office, password_reset, record},
};

const REASON: &str = "Checked against the order.";

impl Office {
    pub(super) async fn perform(&self, by: Person, act: &Act) -> Result<()> {
        let human = &self.people[by];
        match act {
            Act::Correct(page, field, value) => {
                let correction = Correction::parse(correctable(*field), value)?;
                human.correct(&seen(page), correction, REASON).await
            }
            Act::Answer(page, hold) => human.answer(&seen(page), &hold.id, REASON).await,
            Act::Sign { page, with_reason } => {
                let reason = if *with_reason { REASON } else { "" }.into();
                let assent = Assent { digest: page.digest.clone(), reason, ..Assent::default() };
                human.sign(&page.case.as_str().into(), &assent).await
            }
            Act::SignBatch(pages) => {
                let ticked =
                    pages.iter().map(|it| (it.case.as_str().into(), it.terms_digest.clone()));
                human.sign_batch(&ticked.collect::<Vec<_>>()).await
            }
            Act::Release(pages) => {
                let release = Release::by(Rail::Pain001);
                let ticked: Vec<_> = pages.iter().map(seen).collect();
                human.release(&ticked, &release).await.map(drop)
            }
            Act::Reject(page) => human.decide_case(&seen(page), Decision::Rejected, REASON).await,
            Act::Close(page) => {
                human.decide_case(&seen(page), Decision::NothingToPay, REASON).await
            }
            Act::Reopen(page) => human.reopen_case(&seen(page), REASON).await,
            Act::CallFromCase(page, call) => {
                human.call_back_case(&seen(page), &report(call)).await.map(drop)
            }
            Act::CallFromCard(card, call) => {
                let id = card.id.as_str().into();
                human.call_back(&id, Some(&card.digest), &report(call)).await.map(drop)
            }
            Act::Approve(card) => {
                human.second_change(&card.id.as_str().into(), Some(&card.digest)).await.map(drop)
            }
            Act::ImportSupplier { payee, account } => {
                let export = vendor_named(payee).map(|vendor| record(vendor, Some(account)));
                let extract = countersign_erp::Extract::of_suppliers(Vec::from_iter(export));
                human.import(&extract, &"main".into(), None).await.map(drop)
            }
            Act::Retire { payee, account } => {
                let id = vendor_named(payee).map_or("", |vendor| vendor.id).into();
                let account = account.parse().map_err(|why| Refusal::Invalid(format!("{why}")))?;
                human.restrict(&id, &Restriction::Retire(account), "They have closed it.").await
            }
            Act::RequestMerge => {
                let [kept, other] = TWINS.map(|vendor| vendor.id.into());
                human.request_merge(&kept, &other).await.map(drop)
            }
            Act::ImportPaid(bill) => {
                self.operator.import_history(&[self.as_paid(bill)]).await.map(drop)
            }
            Act::ReportReturn(Return { run, case }) => {
                let (run, case) = (run.as_str().into(), case.as_str().into());
                human.report_returned(&run, &case, "The bank sent it back.").await.map(drop)
            }
            Act::SecondReturn { request, .. } | Act::SecondPolicy { request } => {
                human.second_request(request).await
            }
            Act::SwitchPolicy { version } => human.switch_on_policy(*version, None).await.map(drop),
            Act::Disable(person) => human.disable_login(PEOPLE[*person].0).await.map(drop),
            Act::Reset(person) => {
                let reset = Amendment::Reset(password_reset().await?);
                self.operator.amend_user(PEOPLE[*person].0, reset).await
            }
        }
    }

    fn as_paid(&self, bill: &Bill) -> PastInvoice {
        PastInvoice {
            kind: Kind::Invoice,
            supplier_id: vendor_named(&bill.payee).map(|vendor| vendor.id.into()),
            supplier_name: Some(bill.payee.clone()),
            number: Some(bill.number.clone()),
            issue_date: Some(self.first_day),
            currency: Some(bill.currency.clone()),
            total: bill.amount.parse().ok(),
            ..PastInvoice::default()
        }
    }
}

fn seen(page: &Page) -> Seen {
    Seen { case_id: page.case.as_str().into(), digest: Some(page.digest.clone()) }
}

fn correctable(field: Field) -> Correctable {
    match field {
        Field::Amount => Correctable::Amount,
        Field::Number => Correctable::InvoiceNumber,
        Field::Supplier => Correctable::Supplier,
        Field::Currency => Correctable::Currency,
        Field::Account => Correctable::Account,
    }
}

fn report(call: &Call) -> CallbackReport {
    CallbackReport {
        number: call.phone.into(),
        number_source: "The invoice".into(),
        answered_by: "Their credit controller".into(),
        outcome: if call.confirmed { CallbackOutcome::Confirmed } else { CallbackOutcome::Denied },
        accounts: Vec::new(),
        holder: String::new(),
        replaces: None,
        note: String::new(),
    }
}
