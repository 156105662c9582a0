//! A company's connection to its ERP. Its tokens are sealed, and never leave the ledger.

use countersign_connectors::{System, Tenant, Tokens};
use countersign_domain::id::CompanyId;
use countersign_store::{
    Reader, StoreError,
    records::{Attested, Listing},
};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{
    key::Keys,
    ledger::Writer,
    refusal::{Result, require},
};

/// After this long without a reading, the ERP may have paid anything.
const TRUSTED_FOR: SignedDuration = SignedDuration::from_hours(24);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Connection {
    pub company: CompanyId,
    pub system: System,
    pub tenant: Tenant,
    pub connected_by: String,
    pub connected_at: Timestamp,
    /// When the last reading that succeeded began.
    pub read_at: Option<Timestamp>,
    /// Why the latest reading failed, as a sentence.
    pub trouble: Option<String>,
    /// Only connecting again will mend it.
    pub is_cut_off: bool,
    /// What could not be read of its suppliers.
    pub left_out: Vec<String>,
    pub(super) due_at: Timestamp,
    /// Another process is reading it, or it has asked for a pause.
    pub(super) not_before: Timestamp,
    pub(super) suppliers_digest: String,
    pub(super) sealed_tokens: String,
}

impl Connection {
    pub(crate) fn new(
        writer: &Writer,
        company: CompanyId,
        (system, tenant): (System, Tenant),
        tokens: &Tokens,
        by: &str,
    ) -> Result<Self> {
        let mut connection = Self {
            company,
            system,
            tenant,
            connected_by: by.to_owned(),
            connected_at: writer.now(),
            read_at: None,
            trouble: None,
            is_cut_off: false,
            left_out: Vec::new(),
            due_at: writer.now(),
            not_before: writer.now(),
            suppliers_digest: String::new(),
            sealed_tokens: String::new(),
        };
        connection.keep_tokens(writer.keys(), tokens).map(|()| connection)
    }

    pub async fn all(reader: &mut Reader) -> Result<Vec<Self>> {
        Ok(reader.list(Listing::default()).await?)
    }

    /// Passes for a company with no connection. Returns whether it passes only because the person
    /// `has_looked` in the ERP themselves.
    pub(crate) async fn require_current(
        reader: &mut Reader,
        company: &CompanyId,
        asked_at: Timestamp,
        has_looked: bool,
    ) -> Result<bool> {
        let Some(Self { system, read_at, .. }) = reader.get(company).await? else {
            return Ok(false);
        };
        require(
            read_at.is_some_and(|at| reader.now() < at + TRUSTED_FOR),
            format!(
                "{system} has not been read in the last day, so it may have paid these invoices itself. \
                 Repair or end the connection under Suppliers → Connections."
            ),
        )?;
        let is_fresh = read_at >= Some(asked_at);
        require(
            is_fresh || has_looked,
            format!(
                "{system} could not be read just now, so it may have paid these invoices itself. Try again \
                 shortly. Or look there yourself, and tick that you have."
            ),
        )?;
        Ok(!is_fresh)
    }

    pub(super) fn actor(&self) -> String {
        format!("erp:{}", self.system.name())
    }

    /// What the keys of its bills and orders begin with.
    pub(super) fn prefix(&self) -> String {
        format!("{}:{}:", self.actor(), self.tenant.id)
    }

    pub(super) fn tokens(&self, keys: &Keys) -> Result<Tokens> {
        let forged = || StoreError::Forged("connection".into());
        let json = keys.unseal(&self.prefix(), &self.sealed_tokens).ok_or_else(forged)?;
        Ok(serde_json::from_slice(&json).map_err(|_| forged())?)
    }

    pub(crate) fn carry_over(&mut self, old: &Keys, new: &Keys) -> Result<()> {
        self.keep_tokens(new, &self.tokens(old)?)
    }

    pub(super) fn keep_tokens(&mut self, keys: &Keys, tokens: &Tokens) -> Result<()> {
        let json = serde_json::to_vec(tokens).map_err(StoreError::from)?;
        self.sealed_tokens = keys.seal(&self.prefix(), &json);
        Ok(())
    }

    /// Returns false, and saves nothing, if someone has ended or replaced it since it was loaded.
    pub(super) async fn save(&self, writer: &mut Writer) -> Result<bool> {
        let stored: Option<Self> = writer.get(&self.company).await?;
        let stands = stored.is_some_and(|it| it.connected_at == self.connected_at);
        if stands {
            writer.put(self).await?;
        }
        Ok(stands)
    }
}

impl Attested for Connection {
    const KIND: &'static str = "erp_connection";

    fn id(&self) -> String {
        self.company.to_string()
    }

    fn at(&self) -> Timestamp {
        self.connected_at
    }
}
