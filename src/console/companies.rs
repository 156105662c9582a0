//! Keeps a login that is limited to some of our companies away from the pages of the others. The
//! ledger refuses its acts on them by itself.

use countersign_ledger::{Human, Ledger, Refusal, payments::Run, proposals::Proposed};

pub(super) async fn admit(human: &Human, ledger: &Ledger, path: &str) -> Result<(), Refusal> {
    if human.user().companies.is_empty() {
        return Ok(());
    }
    match Vec::from_iter(path.split('/').skip(1))[..] {
        ["cases", id, ..] => {
            human.require_company(ledger.review(&id.into()).await?.dues.company.as_ref())
        }
        ["payments", "runs", id, ..] => {
            let run = Run::numbered(&mut ledger.read().await?, &id.into()).await?;
            human.require_company(Some(&run.company))
        }
        ["proposals", id, ..] => {
            let proposed = Proposed::numbered(&mut ledger.read().await?, id).await?;
            human.require_company(Some(&proposed.ask.company))
        }
        _ if is_open_to_all(path) => Ok(()),
        _ => Err(Refusal::Forbidden(
            "That page covers all our companies, and your login works for only some.".into(),
        )),
    }
}

/// These show no company's money, or only that of the login's own. A new page is closed to a
/// limited login until it is listed here.
pub(super) fn is_open_to_all(path: &str) -> bool {
    const SECTIONS: [&str; 17] = [
        "",
        "account",
        "add-supplier",
        "agents",
        "batch",
        "budgets",
        "callbacks",
        "cases",
        "exports",
        "glance",
        "logout",
        "messages",
        "people",
        "proposals",
        "reports",
        "suppliers",
        "watches",
    ];
    ["/close", "/payments", "/payments/preview", "/queue.csv"].contains(&path)
        || SECTIONS.contains(&path.split('/').nth(1).unwrap_or_default())
}
