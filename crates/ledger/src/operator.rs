//! What whoever has the server's shell can do. They hold the key's file, so they need no second
//! person. They still cannot sign or release.

use std::sync::Arc;

use countersign_domain::{digest::sha256, id::CompanyId, invoice::PastInvoice};
use countersign_erp::Extract;
use countersign_store::{
    Location, Store,
    audit::{COMMAND_LINE, Event},
    random,
    records::Listing,
    tokens::{ApiToken, Scope},
};
use jiff::SignedDuration;
use serde_json::json;

use crate::{
    erp,
    erp::Taken,
    ledger::{Ledger, Originals},
    payments::Freeze,
    people::{Amendment, PasswordHash, Role, User},
    refusal::Result,
    requests::{Request, amend_login},
    settings::Settings,
    suppliers,
    suppliers::{ImportReport, Imported},
};

#[derive(Clone)]
pub struct Operator(Ledger);

impl Operator {
    pub async fn open(
        location: &Location,
        settings: Settings,
        originals: Arc<dyn Originals>,
    ) -> anyhow::Result<Self> {
        Ledger::open(location, settings, originals).await.map(Self)
    }

    /// An empty ledger that is deleted when its last handle is dropped.
    pub async fn throwaway(
        settings: Settings,
        originals: Arc<dyn Originals>,
    ) -> anyhow::Result<Self> {
        let (store, location) = Store::throwaway().await?;
        Ledger::on(store, &location, settings, originals).await.map(Self)
    }

    pub fn ledger(&self) -> &Ledger {
        &self.0
    }

    pub async fn import_suppliers(&self, imported: &Imported<'_>) -> Result<ImportReport> {
        let mut writer = self.0.write().await?;
        let report = suppliers::import(&mut writer, imported, COMMAND_LINE).await?;
        writer.commit().await.map(|()| report)
    }

    pub async fn import(
        &self,
        extract: &Extract,
        company: &CompanyId,
        dry_run: bool,
    ) -> Result<Taken> {
        let mut writer = self.0.write().await?;
        let taken = erp::take(&mut writer, extract, company, COMMAND_LINE).await?;
        if !dry_run {
            writer.commit().await?;
        }
        Ok(taken)
    }

    /// For bills whose suppliers' ids are as on file. Returns how many were not known already.
    pub async fn import_history(&self, bills: &[PastInvoice]) -> Result<u64> {
        let mut writer = self.0.write().await?;
        let added = erp::take_bills(&mut writer, bills, &CompanyId::main(), COMMAND_LINE).await?;
        writer.commit().await.map(|()| added)
    }

    pub async fn create_user(&self, name: &str, role: Role, password: &str) -> Result<User> {
        let password = PasswordHash::of(password).await?;
        let mut writer = self.0.write().await?;
        let user = User::create(&mut writer, name, role, Some(password), None).await?;
        writer.audit(user.created_by(COMMAND_LINE));
        writer.commit().await.map(|()| user)
    }

    pub async fn amend_user(&self, name: &str, amendment: Amendment) -> Result<()> {
        let mut writer = self.0.write().await?;
        let user = User::named(&mut writer, name).await?;
        amend_login(&mut writer, user, amendment, COMMAND_LINE).await?;
        writer.commit().await
    }

    /// Stands in for the second person of what waits about this login, and returns each thing done.
    pub async fn confirm_user(&self, name: &str) -> Result<Vec<String>> {
        let (mut writer, mut done) = (self.0.write().await?, Vec::new());
        let name = User::named(&mut writer, name).await?.name;
        for request in writer.list::<Request>(Listing::default()).await? {
            if request.motion.login() == Some(&name) && request.lapse(&mut writer).await?.is_none()
            {
                writer.remove::<Request>(&request.id).await?;
                let detail = json!({ "motion": request.motion.to_string() });
                writer.audit(Event::new(COMMAND_LINE, "request.seconded", &request.id, detail));
                request.motion.carry_out(&mut writer, COMMAND_LINE).await?;
                done.push(request.motion.to_string());
            }
        }
        writer.commit().await.map(|()| done)
    }

    /// Returns the token's secret, which is not kept.
    pub async fn create_token(
        &self,
        name: &str,
        scopes: &[Scope],
        lifetime: Option<SignedDuration>,
    ) -> Result<String> {
        let secret = format!("cs_{}", random::hex::<32>());
        let mut writer = self.0.write().await?;
        let token = ApiToken {
            name: name.to_owned(),
            scopes: scopes.iter().copied().collect(),
            created_at: writer.now(),
            expires_at: lifetime.map(|lifetime| writer.now() + lifetime),
            hash: sha256(&secret),
        };
        writer.put(&token).await?;
        let detail = json!({ "scopes": token.scopes, "expires_at": token.expires_at });
        writer.audit(Event::new(COMMAND_LINE, "token.created", &token.actor(), detail));
        writer.commit().await.map(|()| secret)
    }

    /// Revokes every token of this name, and returns how many there were.
    pub async fn revoke_token(&self, name: &str) -> Result<usize> {
        let mut writer = self.0.write().await?;
        let tokens: Vec<ApiToken> = writer.list(Listing::about(name)).await?;
        for token in &tokens {
            writer.remove::<ApiToken>(&token.hash).await?;
            writer.audit(Event::new(COMMAND_LINE, "token.revoked", &token.actor(), json!({})));
        }
        writer.commit().await.map(|()| tokens.len())
    }

    /// Stops releases from a store that was restored, until a person has reconciled it.
    pub async fn freeze(&self) -> Result<()> {
        let mut writer = self.0.write().await?;
        Freeze::impose(&mut writer).await?;
        writer.commit().await
    }
}
