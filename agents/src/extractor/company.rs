//! Decides which of our companies a bill is for, and holds one that is for somebody else.

use countersign_domain::{
    case::{Case, Company},
    claim::Claim,
    evidence::{Cited, Source, Sources},
    id::CompanyId,
    invoice::{Invoice, Kind, Settlement},
    message::{Channel, Span},
    name::{legal::Name, name_key},
    signal::extractor::BILLED_TO_ANOTHER_COMPANY,
};
use countersign_letters::caption::fold;

use super::{group::Group, names};
use crate::{accounts::is_written_in, prelude::*, text::shortened};

/// How many lines of a document or a mail are searched for a sign of a company.
const MOST_LINES: usize = 400;
const RECIPIENTS: [&str; 4] = ["To", "Cc", "Delivered-To", "X-Original-To"];
/// Without its country, a shorter tax id could be any number on the page.
const SHORTEST_TAX_ID: usize = 7;

/// Where a message shows one sign of a company.
type Test<'a> = &'a dyn Fn(&Company) -> Option<Source>;

/// The company, if one sign or several leave no other. A claim if the buyer is none of ours.
pub(super) fn billed(
    case: &Case,
    group: &Group,
    invoice: &Invoice,
) -> Result<Option<Cited<CompanyId>>, Claim> {
    if invoice.kind() == Kind::Other {
        return Ok(None);
    }
    let issuer = invoice.supplier_name.as_ref().map(|name| group.called(&name.value));
    let issuer = issuer.filter(|called| called.len() == 1).unwrap_or_default();
    let mut left: Vec<_> = group.companies().filter(|it| !issuer.contains(it)).collect();
    let mut grounds: Option<Sources> = None;
    let signs = Signs::of(case, group);
    if let Some(name) = &invoice.billed_to {
        let meant = group.meant_by(&name.value);
        if !meant.is_empty() {
            left.retain(|company| meant.contains(company));
            grounds = Some(name.into());
        } else if is_another_firm(&name.value, group, invoice)
            && !left.iter().any(|company| signs.tax_id(company).is_some())
        {
            let text = format!(
                "This is addressed to {}, which is not one of our companies.",
                shortened(&name.value)
            );
            return Err(
                Claim::new(&BILLED_TO_ANOTHER_COMPANY, text, name).citing(Source::Organisation)
            );
        }
    }
    let tests: [Test; 5] = [
        &|company| signs.tax_id(company),
        &|company| signs.name(company, &signs.in_documents),
        &|company| signs.account(company),
        &|company| signs.name(company, &signs.in_mail),
        &|company| signs.mailbox(company),
    ];
    for test in tests {
        if grounds.is_some() && left.len() <= 1 {
            break;
        }
        let (shown, sources): (Vec<_>, Vec<_>) =
            left.iter().filter_map(|company| Some((*company, test(company)?))).unzip();
        if !shown.is_empty() {
            left = shown;
            grounds =
                Sources::gather(grounds.iter().flat_map(Sources::iter).cloned().chain(sources));
        }
    }
    let ([company], Some(grounds)) = (left.as_slice(), grounds) else { return Ok(None) };
    Ok(Some(Cited::new(company.id.clone(), grounds.and(Source::Organisation))))
}

/// A name with no legal form may be a person's or a site's. If one of our companies has no name in
/// the configuration, any name may be its own.
fn is_another_firm(name: &str, group: &Group, invoice: &Invoice) -> bool {
    let has_form = Name::new(name).form.is_some() || names::ends_in_legal_form(name);
    let is_suppliers = invoice.supplier_name.iter().any(|it| name_key(&it.value) == name_key(name));
    let is_paid = invoice.settlement.as_ref().is_some_and(|it| it.value == Settlement::Paid);
    matches!(invoice.kind(), Kind::Invoice | Kind::CreditNote)
        && has_form
        && !is_suppliers
        && !is_paid
        && group.companies().all(|company| !company.names.is_empty())
}

/// Where else a message can show whose bill it is.
struct Signs<'a> {
    case: &'a Case,
    group: &'a Group,
    in_documents: Vec<&'a Span>,
    in_mail: Vec<&'a Span>,
}

impl<'a> Signs<'a> {
    fn of(case: &'a Case, group: &'a Group) -> Self {
        let counts =
            |span: &&Span| span.hidden.is_none() && span.channel != Channel::EarlierRevision;
        let documents = case.message.documents.iter();
        let in_documents = documents.flat_map(|it| it.spans.iter().filter(counts).take(MOST_LINES));
        // A colleague who forwards a bill signs with their own company, which need not be the one billed.
        let mail = case.message.mails.last().into_iter();
        let in_mail = mail.flat_map(|mail| mail.headers("Subject").chain(mail.body()));
        Self {
            case,
            group,
            in_documents: in_documents.collect(),
            in_mail: in_mail.filter(counts).take(MOST_LINES).collect(),
        }
    }

    fn lines(&self) -> impl Iterator<Item = &&'a Span> {
        self.in_documents.iter().chain(&self.in_mail)
    }

    fn tax_id(&self, company: &Company) -> Option<Source> {
        let id = fold(company.tax_id.as_ref()?);
        let id = Some(id.trim_start_matches(char::is_alphabetic));
        let id = id.filter(|id| id.len() >= SHORTEST_TAX_ID)?;
        self.lines().find(|line| fold(&line.text).contains(id)).map(|line| line.cite())
    }

    fn name(&self, company: &Company, lines: &[&Span]) -> Option<Source> {
        let names = |line: &&&Span| self.group.is_spelled_in(company, &line.text);
        lines.iter().find(names).map(|line| line.cite())
    }

    /// A direct debit prints the account that it will be taken from.
    fn account(&self, company: &Company) -> Option<Source> {
        let shows = |line: &&&Span| company.accounts.iter().any(|it| is_written_in(it, &line.text));
        self.lines().find(shows).map(|line| line.cite())
    }

    fn mailbox(&self, company: &Company) -> Option<Source> {
        let mails = self.case.message.mails.iter().rev();
        let mut headers = mails.flat_map(|mail| RECIPIENTS.iter().flat_map(|it| mail.headers(it)));
        let is_its =
            |address: &str| company.mailboxes.iter().any(|it| it.eq_ignore_ascii_case(address));
        let found = headers.find(|header| header.text.split([' ', ',', ';', '<', '>']).any(is_its));
        found.map(Span::cite)
    }
}
