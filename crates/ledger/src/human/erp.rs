//! Importing an ERP's records, taking a baseline, and connecting an ERP.

use countersign_connectors::{Connector, Consent, System};
use countersign_domain::id::CompanyId;
use countersign_erp::Extract;
use countersign_store::{notary::Notary, random, records::Listing};
use serde_json::json;

use super::Human;
use crate::{
    erp,
    erp::{Connection, Mapping, Taken},
    ledger::Writer,
    people::Role,
    refusal::{Refusal, Result, require},
    requests::{Motion, Request},
    suppliers::Baseline,
};

const CONSENT: &str = "erp_consent";

impl Human {
    pub async fn preview_import(&self, extract: &Extract, company: &CompanyId) -> Result<Taken> {
        self.begin_import(extract, company).await.map(|(_, taken)| taken)
    }

    /// `mapping` is how the file was read, to be remembered for the next with its headers.
    pub async fn import(
        &self,
        extract: &Extract,
        company: &CompanyId,
        mapping: Option<&Mapping>,
    ) -> Result<Taken> {
        let (mut writer, taken) = self.begin_import(extract, company).await?;
        if let Some(mapping) = mapping {
            writer.put(mapping).await?;
        }
        writer.commit().await.map(|()| taken)
    }

    async fn begin_import(
        &self,
        extract: &Extract,
        company: &CompanyId,
    ) -> Result<(Writer, Taken)> {
        self.require_whole_group()?;
        let mut writer = self.begin(Role::Reviewer).await?;
        let taken = erp::take(&mut writer, extract, company, &self.user.actor()).await?;
        if matches!(&taken, Taken::Suppliers(report) if report.baseline) {
            // Nobody checks a baseline, so it takes the role that could do most harm anyway.
            self.require(Role::Administrator)?;
        }
        Ok((writer, taken))
    }

    /// `seen` is the digest of the baseline that the person was shown. Returns the request, unless
    /// it took effect.
    pub async fn ask_for_baseline(
        &self,
        company: &CompanyId,
        seen: &str,
    ) -> Result<Option<Request>> {
        let mut writer = self.begin(Role::Administrator).await?;
        let baseline = Baseline::possible(&mut writer, &self.ledger.settings, company).await?;
        if baseline.digest() != seen || baseline.count() == 0 {
            return Err(Refusal::Changed("list"));
        }
        for request in writer.list::<Request>(Listing::default()).await? {
            if matches!(&request.motion, Motion::TakeBaseline(asked) if asked.digest() == seen)
                && request.lapse(&mut writer).await?.is_none()
            {
                return Ok(Some(request));
            }
        }
        self.put_forward(writer, Motion::TakeBaseline(baseline), true).await
    }

    /// The ERP's own page, on which this person opens a company's books to us.
    pub fn consent_page(&self, system: System, company: &CompanyId) -> Result<String> {
        self.require(Role::Administrator)?;
        self.ledger.settings.company(company)?;
        let asked = format!("{}.{company}.{}", system.name(), random::hex::<16>());
        Ok(self.connector(system)?.consent_page(&self.consent(&asked)).into())
    }

    /// Takes what the ERP sent the person back with.
    pub async fn connect_erp(
        &self,
        state: &str,
        code: &str,
        realm: Option<&str>,
    ) -> Result<Connection> {
        self.require(Role::Administrator)?;
        let foreign = || {
            Refusal::Forbidden(
                "That connection was not begun in this session. Begin it again.".into(),
            )
        };
        let (asked, tag) = state.rsplit_once('.').ok_or_else(foreign)?;
        if !self.ledger.keys.vouches_for(&[CONSENT, &self.session, asked], tag) {
            return Err(foreign());
        }
        let [system, company, _] = Vec::from_iter(asked.split('.'))[..] else {
            return Err(foreign());
        };
        let system = System::ALL.into_iter().find(|it| it.name() == system).ok_or_else(foreign)?;

        let connector = self.connector(system)?;
        let failed = |fault| {
            Refusal::Conflict(format!("{system} could not be connected: {fault}. Begin again."))
        };
        let (consent, now) = (self.consent(asked), self.ledger.clock().now());
        let tokens = connector.redeem(code, &consent, now).await.map_err(failed)?;
        let tenant = connector.tenant(&tokens, realm).await.map_err(failed)?;

        let mut writer = self.begin(Role::Administrator).await?;
        let others = Connection::all(&mut writer).await?;
        let is_anothers =
            others.iter().any(|it| it.tenant.id == tenant.id && it.company != company);
        require(
            !is_anothers,
            format!("{} is connected for another of our companies.", tenant.name),
        )?;
        let detail = json!({ "system": system, "company": company, "tenant": tenant });
        writer.audit(self.event("erp.connected", company, detail));
        let connection =
            Connection::new(&writer, company.into(), (system, tenant), &tokens, &self.user.name)?;
        writer.put(&connection).await?;
        writer.commit().await.map(|()| connection)
    }

    /// What was read stays.
    pub async fn disconnect_erp(&self, company: &CompanyId) -> Result<()> {
        let mut writer = self.begin(Role::Administrator).await?;
        if !writer.remove::<Connection>(company).await? {
            return Err(Refusal::NotFound("connection"));
        }
        writer.audit(self.event("erp.disconnected", company, json!({})));
        writer.commit().await
    }

    pub async fn read_erp_now(&self, company: &CompanyId) -> Result<()> {
        self.require(Role::Reviewer)?;
        self.require_company(Some(company))?;
        self.ledger.read_erp_awhile(company).await;
        Ok(())
    }

    fn connector(&self, system: System) -> Result<Connector> {
        self.ledger.settings.connectors.connector(system).ok_or(Refusal::NotFound("connector"))
    }

    /// Only this session can finish what it began, and nothing need be stored for that.
    fn consent(&self, asked: &str) -> Consent {
        let (keys, site) = (&self.ledger.keys, self.ledger.settings.public_url.as_deref());
        Consent {
            redirect: format!("{}/connections/back", site.unwrap_or_default()),
            state: format!("{asked}.{}", keys.tag(&[CONSENT, &self.session, asked])),
            verifier: keys.tag(&["erp_verifier", &self.session, asked]),
        }
    }
}
