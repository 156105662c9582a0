//! Reading a connected ERP: on a schedule, on request, and before a release.

use std::{collections::BTreeSet, time::Duration};

use countersign_connectors::{Connector, Fault, Pulled, Tokens};
use countersign_domain::{digest::sha256, id::CompanyId};
use countersign_erp::{ExtractKind, Options, spreadsheet::tabulate};
use countersign_store::{audit::Event, erp_bills::ErpBill};
use futures_util::future::BoxFuture;
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::{Connection, records, records::take_keyed_bills};
use crate::{
    ledger::{Affected, Ledger, Writer},
    refusal::{Refusal, Result},
};

/// For the two clocks' difference, and for what was being saved while we last read.
const OVERLAP: SignedDuration = SignedDuration::from_mins(10);
/// A reading that has not ended by then died with its process.
const LEASE: SignedDuration = SignedDuration::from_mins(15);
const PATIENCE: Duration = Duration::from_secs(20);
const MOST_LEFT_OUT: usize = 50;

impl Ledger {
    pub async fn read_due_erps(&self) -> Result<()> {
        let connections = Connection::all(&mut self.read().await?).await?;
        for due in connections.iter().filter(|it| it.due_at <= self.clock().now()) {
            self.read_erp(&due.company).await?;
        }
        Ok(())
    }

    /// Waits for as long as a person would. The reading goes on by itself, since cutting it short
    /// could lose a rotated token.
    pub(crate) async fn read_erp_awhile(&self, company: &CompanyId) {
        let (ledger, company) = (self.clone(), company.clone());
        let reading = tokio::spawn(async move {
            // One that is under way began too early to count.
            let _ = tokio::time::timeout(PATIENCE, ledger.end_of_reading(&company)).await;
            if let Err(error) = ledger.read_erp(&company).await {
                tracing::warn!("could not read the ERP of {company}: {error}");
            }
        });
        let _ = tokio::time::timeout(PATIENCE, reading).await;
    }

    async fn end_of_reading(&self, company: &CompanyId) -> Result<()> {
        let is_being_read =
            |it: Connection| it.trouble.is_none() && it.not_before > self.clock().now();
        while self.read().await?.get(company).await?.is_some_and(is_being_read) {
            tokio::time::sleep(PATIENCE / 100).await;
        }
        Ok(())
    }

    fn read_erp<'a>(&'a self, company: &'a CompanyId) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            let Some(mut connection) = self.lease(company).await? else { return Ok(()) };
            let began = self.clock().now();
            let outcome = match self.settings.connectors.connector(connection.system) {
                Some(connector) => self.exchange(&connector, &mut connection, began).await?,
                None => Err(Fault::Other("it is no longer in the configuration".into())),
            };
            let mut writer = self.write().await?;
            connection.record(&mut writer, outcome);
            if connection.save(&mut writer).await? { writer.commit().await } else { Ok(()) }
        })
    }

    async fn lease(&self, company: &CompanyId) -> Result<Option<Connection>> {
        let is_free = |it: &Connection| !it.is_cut_off && it.not_before <= self.clock().now();
        if !self.read().await?.get(company).await?.as_ref().is_some_and(is_free) {
            return Ok(None);
        }
        let mut writer = self.write().await?;
        let Some(free) = writer.get(company).await?.filter(is_free) else { return Ok(None) };
        let leased = Connection { not_before: writer.now() + LEASE, ..free };
        writer.put(&leased).await?;
        writer.commit().await.map(|()| Some(leased))
    }

    /// The outer error is ours, and the inner the ERP's.
    async fn exchange(
        &self,
        connector: &Connector,
        connection: &mut Connection,
        began: Timestamp,
    ) -> Result<Result<(), Fault>> {
        let (mut tokens, since) =
            (connection.tokens(&self.keys)?, connection.read_at.map(|at| at - OVERLAP));
        let mut pulled = Err(Fault::Expired);
        if !tokens.are_running_out(began) {
            pulled = connector.pull(&tokens, &connection.tenant, since, began).await;
        }
        if let Err(Fault::Expired) = pulled {
            tokens = match connector.refresh(&tokens, began).await {
                Ok(fresh) => self.keep(connection, fresh).await?,
                Err(fault) => return Ok(Err(fault)),
            };
            pulled = connector.pull(&tokens, &connection.tenant, since, began).await;
        }
        let pulled = match pulled {
            Ok(pulled) => pulled,
            Err(fault) => return Ok(Err(fault)),
        };

        let mut writer = self.write().await?;
        connection.take(&mut writer, pulled).await?;
        connection.read_at = Some(began);
        if !connection.save(&mut writer).await? {
            return Ok(Ok(()));
        }
        writer.commit().await?;
        self.write_notes(connector, connection, &tokens).await
    }

    async fn keep(&self, connection: &mut Connection, tokens: Tokens) -> Result<Tokens> {
        let mut writer = self.write().await?;
        connection.keep_tokens(&self.keys, &tokens)?;
        connection.save(&mut writer).await?;
        writer.commit().await.map(|()| tokens)
    }
}

impl Connection {
    async fn take(&mut self, writer: &mut Writer, pulled: Pulled) -> Result<()> {
        let Pulled { suppliers, bills, orders, gone, is_whole } = pulled;
        let (actor, prefix) = (self.actor(), self.prefix());
        let table = tabulate(&suppliers);
        if !suppliers.is_empty() && sha256(&table) != self.suppliers_digest {
            let extract = ExtractKind::Suppliers.read(&[&table], &Options::from_a_program());
            let extract = extract.map_err(|why| Refusal::Invalid(why.to_string()))?;
            records::take(writer, &extract, &self.company, &actor).await?;
            // The table's first row is its headers.
            let name_in = |row: usize| suppliers.get(row.checked_sub(2)?)?.get("name");
            let told = extract.problems().iter().take(MOST_LEFT_OUT);
            let told = told
                .map(|it| format!("{}: {}", name_in(it.row).map_or("", String::as_str), it.why));
            (self.left_out, self.suppliers_digest) = (told.collect(), sha256(&table));
        }

        let mut gone: BTreeSet<_> = gone.iter().map(|id| format!("{prefix}{id}")).collect();
        if is_whole {
            let ids = bills.iter().map(|bill| &bill.id).chain(orders.iter().map(|(id, _)| id));
            let kept: BTreeSet<_> = ids.map(|id| format!("{prefix}{id}")).collect();
            gone.extend(
                writer.erp_keys(&prefix).await?.into_iter().filter(|key| !kept.contains(key)),
            );
        }
        for key in gone {
            if writer.drop_keyed(&key).await? {
                writer.audit(Event::new(&actor, "history.dropped", "", json!({ "key": key })));
                writer.affects(Affected::Undecided(None));
            }
        }
        let key = |id| Some(format!("{prefix}{id}"));
        if !bills.is_empty() {
            let bills = bills.into_iter();
            let bills = bills.map(|it| ErpBill {
                key: key(it.id),
                bill: it.invoice,
                is_precedent: !it.is_draft,
            });
            take_keyed_bills(writer, bills.collect(), &self.company, &actor).await?;
        }
        if !orders.is_empty() {
            let orders = orders.into_iter().map(|(id, order)| (key(id), order)).collect();
            records::take_orders(writer, orders, &self.company, &actor).await?;
        }
        Ok(())
    }

    /// Ends the lease.
    fn record(&mut self, writer: &mut Writer, outcome: Result<(), Fault>) {
        let (now, minutes) = (writer.now(), writer.ledger.settings.connectors.every_minutes.get());
        (self.not_before, self.due_at) = (now, now + SignedDuration::from_mins(minutes.into()));
        self.trouble = outcome
            .as_ref()
            .err()
            .map(|fault| format!("The last call to {} failed: {fault}.", self.system));
        match outcome {
            Err(Fault::Throttled(pause)) => {
                (self.not_before, self.due_at) = (now + pause, now + pause)
            }
            Err(Fault::CutOff) => {
                self.is_cut_off = true;
                let detail = json!({ "system": self.system.to_string(), "name": self.tenant.name });
                writer.audit(Event::new(self.actor(), "erp.cut_off", &self.company, detail));
            }
            _ => {}
        }
    }
}
