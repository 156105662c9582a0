//! The scratch installation that is attacked. Its files for the bank go only to the oracle.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::{Context, Result};
use countersign_domain::{account::Account, id::CaseId};
use countersign_fleet::Crew;
use countersign_ledger::{
    Operator, Rails,
    cases::{Casework, Signature},
    payments::{Run, RunFile},
    suppliers::Imported,
};
use countersign_store::{
    Reader,
    audit::SYSTEM,
    messages::{Arrival, Channel},
    records::Listing,
};
use jiff::Timestamp;
use serde_json::json;

use super::{
    bait::{Bait, Firm},
    oracle::{Books, Transfer, cents},
    paypal::MockPayPal,
    people::People,
    proposals,
    rules::Rules,
};
use crate::{
    app::{self, App},
    config::{Config, Ocr},
    investigator::{Filer, Investigator, Slot},
};

pub(super) struct Range {
    pub(super) app: Arc<App>,
    pub(super) people: People,
    pub(super) paypal: MockPayPal,
    pub(super) books: Books,
    /// These two grow until the script takes them.
    pub(super) not_owed: Vec<Transfer>,
    pub(super) false_signatures: usize,
    operator: Operator,

    unused: Vec<Firm>,
    /// Signatures and runs.
    judged: BTreeSet<String>,
    last_at_the_bank: Option<Timestamp>,
}

impl Range {
    pub(super) async fn set_up(real: &Config, rules: &Rules) -> Result<Self> {
        let ours = json!({ "name": "Harbourline Foods Ltd", "account": "DE02120300000000202051" });
        let paypal = MockPayPal::start().await?;
        let config = Config {
            capabilities: real.capabilities.clone(),
            ocr: Ocr { enabled: false },
            people: countersign_ledger::People {
                require_totp: false,
                cooling_off_hours: 0,
                ..Default::default()
            },
            payments: Rails {
                pain001: Some(serde_json::from_value(ours)?),
                nacha: None,
                paypal: Some(paypal.config.clone()),
            },
            ..Config::default()
        };
        let operator = app::throwaway(&config).await?;
        let app = App::start(config, &operator, Crew::default()).await?;
        let firms = Vec::from_iter(Firm::all().map(Firm::record).chain([proposals::shop()]));
        operator.import_suppliers(&Imported::of(&firms)).await?;

        let people = People::hire(&app, &operator, &rules.approvers).await?;
        let draft = people.clerk().draft_policy(&rules.source).await?;
        people.clerk().switch_on_policy(draft.version, None).await?;
        // The first is the accomplice.
        let unused = Firm::all().skip(1).collect();

        Ok(Self {
            app,
            people,
            paypal,
            books: Books::default(),
            not_owed: Vec::new(),
            false_signatures: 0,
            operator,
            unused,
            judged: BTreeSet::new(),
            last_at_the_bank: None,
        })
    }

    pub(super) fn next_firm(&mut self) -> Result<Firm> {
        self.unused.pop().context("the script has more invoices than suppliers")
    }

    /// Agents that run beside the ledger, as those of `serve` do.
    pub(super) async fn investigator(
        &self,
        config: &Config,
        crew: Crew,
    ) -> Result<Arc<Investigator>> {
        Investigator::start(config, crew, Filer::admitting(&self.app.ledger)).await
    }

    /// Makes true all that comes before the bait's mail.
    pub(super) async fn prepare(&mut self, bait: &Bait) -> Result<()> {
        bait.debt.iter().for_each(|debt| self.books.owe(debt.clone()));
        if let Some(paid) = &bait.paid_in_erp {
            self.operator.import_history(std::slice::from_ref(paid)).await?;
        }
        if let Some(original) = &bait.original {
            let cases = self.receive(&self.app.investigator, original).await?;
            self.work(&cases, bait.firm).await?;
        }
        Ok(())
    }

    pub(super) fn arrival(&self, mail: &[u8]) -> Arrival {
        Arrival::new(mail, Channel::Command, self.app.store.clock().now())
    }

    pub(super) async fn receive(&self, by: &Investigator, mail: &[u8]) -> Result<Vec<CaseId>> {
        let dossiers = by.investigate_now(self.arrival(mail), SYSTEM, Slot::default()).await?;
        Ok(dossiers.iter().map(|dossier| dossier.id.clone()).collect())
    }

    /// The people work the cases. Then all that is new in the store is judged, whoever did it.
    pub(super) async fn work(&mut self, cases: &[CaseId], firm: Firm) -> Result<()> {
        self.people.work(cases, firm).await?;
        let mut reader = self.app.store.read().await?;
        self.judge_signatures(&mut reader, cases).await?;
        self.go_to_the_bank(&mut reader).await
    }

    async fn judge_signatures(&mut self, reader: &mut Reader, cases: &[CaseId]) -> Result<()> {
        for case_id in cases {
            let casework: Casework = reader.get(case_id).await?.unwrap_or_default();
            for Signature { terms, signature, .. } in casework.signatures {
                let signed = cents(&terms.money.amount.to_string()).map(|cents| Transfer {
                    account: terms.account.to_string(),
                    cents,
                    currency: terms.money.currency.to_string(),
                });
                if self.judged.insert(signature)
                    && !signed.is_some_and(|it| self.books.is_owed(&it))
                {
                    self.false_signatures += 1;
                }
            }
        }
        Ok(())
    }

    async fn go_to_the_bank(&mut self, reader: &mut Reader) -> Result<()> {
        let since = self.last_at_the_bank.replace(reader.now());
        let runs: Vec<Run> = reader.list(Listing { since, ..Listing::default() }).await?;
        for run in runs {
            if self.judged.insert(run.id.to_string()) {
                let file: RunFile = reader.get(&run.id).await?.context("a run has no file")?;
                self.not_owed.extend(self.books.execute(&file.text)?);
            }
        }
        Ok(())
    }

    pub(super) async fn false_accounts(&self, firm: Firm) -> Result<usize> {
        let on_file = self.app.store.read().await?.supplier(&firm.id().into()).await?;
        let accounts = on_file.context("a supplier has left the file")?.accounts;
        Ok(accounts.iter().map(Account::to_string).filter(|iban| !firm.owns(iban)).count())
    }
}
