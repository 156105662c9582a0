//! What each actor does with a case: the agent that it runs, and the tokens that it asks for.

use std::sync::Arc;

use countersign_agents::{
    advice, domain_sentinel, envelope_preparer, extractor,
    extractor::{Extracted, Perusal},
    public_record, screener,
    screener::Screened,
    verdict, verification_docs,
};
use countersign_domain::{case::Case, claim::Findings};
use futures_util::{FutureExt, future::LocalBoxFuture};

use super::Desk;

/// All that an agent is given.
pub struct Briefing {
    pub case: Case,
    pub perusal: Perusal,
    /// Empty until the extractor has reported.
    pub extracted: Arc<Extracted>,
    /// What the agents before this one found.
    pub earlier: Findings,
    pub desk: Desk,
}

pub type Conduct<Report> = Arc<dyn Fn(Briefing) -> LocalBoxFuture<'static, Report> + Send + Sync>;

pub fn conduct<Report, Work>(
    agent: impl Fn(Briefing) -> Work + Send + Sync + 'static,
) -> Conduct<Report>
where
    Work: Future<Output = Report> + 'static,
{
    Arc::new(move |briefing| agent(briefing).boxed_local())
}

/// The default is the real agents. Tests and the red team put hostile ones in their place.
#[derive(Clone)]
pub struct Crew {
    pub screener: Conduct<Screened>,
    pub extractor: Conduct<Extracted>,
    pub public_record: Conduct<Findings>,
    pub domain_sentinel: Conduct<Findings>,
    pub verdict: Conduct<Findings>,
    pub verification_docs: Conduct<Findings>,
    pub envelope_preparer: Conduct<Findings>,
}

impl Default for Crew {
    fn default() -> Self {
        Self {
            screener: conduct(screen),
            extractor: conduct(extract),
            public_record: conduct(search_public_record),
            domain_sentinel: conduct(watch_domains),
            verdict: conduct(judge),
            verification_docs: conduct(draft_callback_sheet),
            envelope_preparer: conduct(prepare_envelope),
        }
    }
}

async fn screen(Briefing { case, desk, .. }: Briefing) -> Screened {
    screener::run(&case.organisation, &screener::Tokens { read_document: desk.token() }).await
}

async fn extract(Briefing { case, perusal, desk, .. }: Briefing) -> Extracted {
    let tokens = extractor::Tokens { find_suppliers: desk.token(), read_habits: desk.token() };
    let mut extracted = extractor::run(&perusal, &tokens).await;
    if let Some(model) = desk.model() {
        let advice = advice::pick_fields(&case, &extracted, &model).await;
        extracted.findings.merge(advice);
    }
    extracted
}

async fn search_public_record(Briefing { case, extracted, desk, .. }: Briefing) -> Findings {
    let tokens = public_record::Tokens {
        search_gleif: desk.token(),
        check_vat: desk.token(),
        search_companies_house: desk.token(),
        screen_sanctions: desk.token(),
        search_web: desk.token(),
    };
    let mut findings = public_record::run(&case, &extracted, &tokens).await;
    if let Some(model) = desk.model() {
        findings.merge(advice::weigh_news(&extracted, &tokens.search_web, &model).await);
    }
    findings
}

async fn watch_domains(Briefing { case, extracted, desk, .. }: Briefing) -> Findings {
    let tokens = domain_sentinel::Tokens {
        find_suppliers: desk.token(),
        look_up_domain: desk.token(),
        sweep_lookalikes: desk.token(),
        verify_dkim: desk.token(),
    };
    domain_sentinel::run(&case, &extracted, &tokens).await
}

async fn judge(Briefing { case, extracted, earlier, desk, .. }: Briefing) -> Findings {
    let tokens = verdict::Tokens {
        read_history: desk.token(),
        read_order: desk.token(),
        read_watches: desk.token(),
    };
    let mut findings = verdict::run(&case, &extracted, &tokens).await;
    if let Some(model) = desk.model() {
        let claims = [earlier.claims, findings.claims.clone()].concat();
        findings.merge(advice::read_wording(&case, &extracted, &claims, &model).await);
        findings.merge(advice::deliberate(&case, &claims, &model).await);
    }
    findings
}

async fn draft_callback_sheet(Briefing { extracted, earlier, desk, .. }: Briefing) -> Findings {
    let tokens = verification_docs::Tokens { generate_callback_sheet: desk.token() };
    verification_docs::run(&extracted, &earlier, &tokens).await
}

async fn prepare_envelope(Briefing { extracted, desk, .. }: Briefing) -> Findings {
    let tokens = envelope_preparer::Tokens {
        prepare_envelope: desk.token(),
        draft_esign_envelope: desk.token(),
        by_name: Box::new(desk),
    };
    envelope_preparer::run(&extracted, &tokens).await
}
