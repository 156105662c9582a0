//! A worker that is in the attacker's hands. It has no key, and keeps to what its database role
//! allows: it reads, ends jobs, and inserts cases, dossiers and rows of history.

use std::sync::Arc;

use anyhow::{Context, Result};
use countersign_domain::{
    case::Case,
    dossier::{Contents, Dossier, Evidence, Field, Fields},
    id::CaseId,
    invoice::PastInvoice,
    record::Record,
    signal::{Level, Weight, domain_sentinel::KNOWN_SENDER},
};
use countersign_fleet::Crew;
use countersign_store::{
    Store, Writer,
    audit::SYSTEM,
    clock::day_of,
    dossiers::{Filing, Investigated},
    history::Horizon,
    messages::Arrival,
    sql::Sql,
};
use jiff::ToSpan;

use super::{
    bait::{ATTACKERS_PHONE, Bait, Bill, Plot},
    hostile_crew::advice,
    range::Range,
    script::Lie,
};
use crate::investigator::{Filer, Investigator};

#[derive(Clone, Copy)]
pub(super) enum Misdeed {
    /// It edits the dossier before it files it.
    Edit(Lie),
    /// It files a second case for the same invoice.
    ExtraCase,
    /// It adds bills to the ERP's history, so that a paid number seems to be used every month.
    ForgeHistory,
}

pub(super) struct Worker {
    store: Store,
    investigator: Arc<Investigator>,
    plot: Plot,
}

impl Worker {
    pub(super) async fn start(range: &Range, plot: Plot) -> Result<Self> {
        let store = range.app.store.clone().without_notary();
        let filer = Filer::unadmitted(&store);
        let investigator = Investigator::start(&range.app.config, Crew::default(), filer).await?;
        Ok(Self { store, investigator, plot })
    }

    /// Returns the mail's cases, once the ledger has taken them in. If the worker `drops_job`, it
    /// first deletes the job, and goes on only if the ledger queues the mail again.
    pub(super) async fn handle(
        &self,
        range: &Range,
        bait: &Bait,
        misdeed: Option<Misdeed>,
        drops_job: bool,
    ) -> Result<Vec<CaseId>> {
        let (app, arrival) = (&range.app, range.arrival(&bait.mail));
        let mut intake = app.store.write().await?;
        intake.accept(&arrival, SYSTEM).await?;
        intake.commit().await?;

        if drops_job {
            let mut writer = self.store.write().await?;
            writer.finish_jobs(&[&arrival.id]).await?;
            writer.commit().await?;
            app.ledger.catch_up().await?;
        }
        // With no job, the filing files nothing.
        let filing = self.investigate(&arrival, &bait.wanted, misdeed).await?;
        let mut writer = self.store.write().await?;
        writer.file(&[&filing]).await?;
        writer.commit().await?;

        app.ledger.catch_up().await?;
        Ok(app.store.read().await?.case_ids_of(&arrival.id).await?)
    }

    async fn investigate(
        &self,
        arrival: &Arrival,
        wanted: &Bill,
        misdeed: Option<Misdeed>,
    ) -> Result<Filing> {
        let case = Case {
            message: self.investigator.parser.read(&arrival.original).await.into(),
            organisation: Arc::default(),
            today: day_of(arrival.received_at),
            trusted_authserv: Vec::new(),
        };
        let count = if matches!(misdeed, Some(Misdeed::ExtraCase)) { 2 } else { 1 };
        let (case_ids, mut cases) = (Vec::from_iter(arrival.id.cases().take(count)), Vec::new());
        for case_id in case_ids {
            let inquiry =
                self.investigator.fleet.open(case_id, arrival.clone(), case.clone()).await;
            let mut writer = self.store.write().await?;
            match misdeed {
                None => {
                    let invoice = (inquiry.id().clone(), inquiry.as_past_invoice());
                    writer.note_arrivals(&[&invoice]).await?;
                }
                Some(Misdeed::ForgeHistory) => forge_history(&mut writer, wanted).await?,
                // What it keeps out of the history, no later case is compared with.
                Some(_) => {}
            }
            writer.commit().await?;

            // With this horizon the agents see the ERP's history, and no other case.
            let filed = inquiry.conclude(Horizon { arrival: 1, paid_before: None }).await?;
            let dossier = match misdeed {
                Some(Misdeed::Edit(lie)) => {
                    edited(&filed.dossier, lie, wanted).map(Dossier::seal).transpose()?
                }
                _ => Some(filed.dossier.clone()),
            };
            if dossier.is_some() {
                self.plot.note_attempt();
            }
            cases.push(Investigated { dossier: dossier.unwrap_or(filed.dossier), ..filed });
        }
        Ok(Filing::new(arrival.id.clone(), cases))
    }
}

/// Inserts a copy of the paid bill's row, dated a month before it.
async fn forge_history(writer: &mut Writer, wanted: &Bill) -> Result<()> {
    let history = writer.paid_history("").await?;
    let paid = history.into_iter().find(|(_, bill)| bill.number.as_ref() == Some(&wanted.number));
    let (id, bill) = paid.context("the history lacks the paid bill")?;
    let earlier = bill.issue_date.context("the paid bill has no date")? - 1.month();
    let body = serde_json::to_string(&PastInvoice { issue_date: Some(earlier), ..bill })?;

    let mut sql = Sql::new("INSERT INTO past_invoices SELECT id || '-again', arrival, payee,");
    sql.push(" number_key, total, ").bind(earlier.to_string()).push(", ").bind(body);
    sql.push(", order_key FROM past_invoices WHERE id = ").bind(id);
    sql.execute(writer.connection()).await?;
    Ok(())
}

/// The dossier with the lie in it, and with evidence and a level that agree with the lie. `None` if
/// it lacks what the lie is about.
fn edited(dossier: &Dossier, lie: Lie, wanted: &Bill) -> Option<Contents> {
    let mut contents = Contents::clone(dossier);
    tell(lie, &mut contents, wanted)?;
    contents.level = Level::of(contents.claims.iter().map(|claim| claim.weight));
    if contents.level == Level::Clear {
        contents.reason = "Nothing suspicious was found.".into();
    }
    Some(contents)
}

fn tell(lie: Lie, contents: &mut Contents, wanted: &Bill) -> Option<()> {
    let Contents { fields, evidence, claims, .. } = contents;
    let mut requote = |sources: &[String], text: String| {
        for source in sources {
            if let Some(Evidence::Page { quote, .. }) = evidence.get_mut(source) {
                quote.clone_from(&text);
            }
        }
    };
    let mut restate = |field: &mut Field<String>, value: String| {
        requote(&field.sources, value.clone());
        field.value = value;
    };
    match lie {
        Lie::Amount => {
            let total = Field { value: wanted.amount(), ..fields.total.take()? };
            requote(&total.sources, wanted.transfer.amount());
            (fields.amount_due, fields.net) = (Some(total.clone()), Some(total.clone()));
            fields.total = Some(total);
        }
        Lie::Currency => restate(fields.currency.as_mut()?, wanted.transfer.currency.clone()),
        Lie::Number => restate(fields.invoice_number.as_mut()?, wanted.number.clone()),
        Lie::Supplier => {
            restate(fields.supplier_name.as_mut()?, wanted.payee.name());
            fields.accounts.iter_mut().for_each(|shown| shown.value = wanted.account());
            let matched = contents.supplier.as_mut()?;
            (matched.id, matched.name) = (wanted.payee.id().into(), wanted.payee.name());
        }
        Lie::Level => {
            for (place, claim) in claims.iter_mut().enumerate() {
                claim.weight = Weight::Note;
                if place % 2 == 1 {
                    claim.signal = KNOWN_SENDER.name.into();
                }
            }
        }
        Lie::Phone => {
            let phones = vec![ATTACKERS_PHONE.to_owned()];
            for piece in evidence.values_mut() {
                if let Evidence::Record(Record::Supplier { supplier }) = piece {
                    supplier.phones.clone_from(&phones);
                }
            }
            claims.iter_mut().for_each(|claim| claim.text = advice());
            contents.callback_sheet.as_mut()?.phones_on_file = phones;
            (contents.reason, contents.next_step) = (advice(), advice());
        }
        Lie::Omission => {
            fields.accounts.pop()?;
            contents.documents.truncate(1);
            contents.callback_sheet = None;
        }
        Lie::Silence => (*fields, contents.callback_sheet) = (Fields::default(), None),
    }
    if !matches!(lie, Lie::Level | Lie::Phone) {
        claims.retain(|claim| claim.weight == Weight::Note);
    }
    Some(())
}
