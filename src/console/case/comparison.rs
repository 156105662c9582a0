//! An account or a sender set against the supplier's file, character by character.

use countersign_domain::{
    account::Account,
    host::compare::{Relation, compare},
    supplier::Supplier,
};
use countersign_ledger::cases::Review;

use crate::console::show::Shown;

/// Longer than any mail address.
const LONGEST: usize = 320;

pub(super) struct Comparison {
    pub(super) subject: &'static str,
    pub(super) theirs: String,
    /// The nearest thing on file, where theirs is not on file itself.
    pub(super) ours: Option<String>,
    pub(super) on_file: bool,
    pub(super) columns: Vec<Column>,
    /// The domain as it travels, where that is not how it is shown.
    pub(super) punycode: Option<String>,
}

/// A space stands for a character that one side lacks.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Column {
    pub(super) theirs: char,
    pub(super) ours: char,
}

impl Column {
    pub(super) fn differs(&self) -> bool {
        self.theirs != self.ours
    }
}

pub(super) fn all_of(review: &Review) -> Vec<Comparison> {
    let Some(supplier) = &review.supplier else { return Vec::new() };
    let accounts = review.particulars.shown_accounts.iter().map(|it| of_account(it, supplier));
    accounts.chain(review.sender().map(|it| of_sender(it, supplier))).collect()
}

fn of_account(account: &Account, supplier: &Supplier) -> Comparison {
    if supplier.holds(account) {
        return Comparison::matching("Account", account.shown());
    }
    Comparison::against("Account", account.shown(), supplier.accounts.iter().map(Shown::shown))
}

fn of_sender(sender: &str, supplier: &Supplier) -> Comparison {
    let domain = domain_of(sender);
    let owns = |ours: &String| {
        matches!(compare(ours, domain).relation, Relation::Same | Relation::Subdomain)
    };
    if supplier.domains.iter().any(owns)
        || supplier.emails.iter().any(|ours| decoded(ours) == decoded(sender))
    {
        return Comparison::matching("Sender", decoded(sender));
    }
    // At a mail provider, it is the name before the @ that tells two senders apart.
    let shares_provider = supplier.emails.iter().any(|ours| domain_of(ours) == domain);
    let (subject, theirs, on_file) = if shares_provider || supplier.domains.is_empty() {
        ("Sender", sender, &supplier.emails)
    } else {
        ("Sender’s domain", domain, &supplier.domains)
    };
    Comparison {
        punycode: idna::domain_to_ascii(domain).ok().filter(|ascii| ascii.contains("xn--")),
        ..Comparison::against(subject, decoded(theirs), on_file.iter().map(|ours| decoded(ours)))
    }
}

fn domain_of(address: &str) -> &str {
    address.rsplit_once('@').map_or(address, |(_, domain)| domain)
}

/// A domain or an address, as a mail program would show it.
fn decoded(address: &str) -> String {
    let domain = domain_of(address);
    format!("{}{}", &address[..address.len() - domain.len()], idna::domain_to_unicode(domain).0)
}

impl Comparison {
    fn matching(subject: &'static str, theirs: String) -> Self {
        Self { subject, theirs, ours: None, on_file: true, columns: Vec::new(), punycode: None }
    }

    fn against(subject: &'static str, theirs: String, ours: impl Iterator<Item = String>) -> Self {
        let nearest = ours
            .map(|ours| (align(&theirs, &ours), ours))
            .min_by_key(|(columns, _)| columns.iter().filter(|column| column.differs()).count());
        let (columns, ours) = nearest.unzip();
        let columns = columns.unwrap_or_default();
        Self { subject, theirs, ours, on_file: false, columns, punycode: None }
    }

    /// The differing characters that the eye cannot tell from plain letters, with their numbers.
    pub(super) fn foreign_letters(&self) -> Vec<String> {
        let foreign = self.columns.iter().filter(|it| it.differs() && !it.theirs.is_ascii());
        foreign.map(|it| format!("“{}” is U+{:04X}", it.theirs, u32::from(it.theirs))).collect()
    }
}

/// Lines up the two beginnings and the two endings, and pads the shorter middle.
fn align(theirs: &str, ours: &str) -> Vec<Column> {
    let [mut theirs, mut ours] =
        [theirs, ours].map(|text| text.chars().take(LONGEST).collect::<Vec<_>>());
    let ending = theirs.iter().rev().zip(ours.iter().rev()).take_while(|(a, b)| a == b).count();
    let length = theirs.len().max(ours.len());
    for side in [&mut theirs, &mut ours] {
        let (gap, missing) = (side.len() - ending, length - side.len());
        side.splice(gap..gap, std::iter::repeat_n(' ', missing));
    }
    theirs.into_iter().zip(ours).map(|(theirs, ours)| Column { theirs, ours }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differences(comparison: &Comparison) -> (String, String) {
        comparison.columns.iter().filter(|it| it.differs()).map(|it| (it.theirs, it.ours)).unzip()
    }

    fn supplier() -> Supplier {
        Supplier {
            domains: vec!["elsewhere.example".into(), "name.com".into()],
            emails: vec!["name.tools@gmail.com".into()],
            ..Supplier::default()
        }
    }

    #[test]
    fn only_the_swapped_letters_stand_out_against_the_nearest_domain() {
        assert_eq!(differences(&of_sender("a@narne.com", &supplier())), ("rn".into(), "m ".into()));
    }

    #[test]
    fn punycode_is_decoded_and_its_foreign_letter_named() {
        let ascii = idna::domain_to_ascii("n\u{430}me.com").unwrap();
        let comparison = of_sender(&format!("a@{ascii}"), &supplier());
        assert_eq!(comparison.foreign_letters(), ["“\u{430}” is U+0430"]);
        assert_eq!(comparison.punycode, Some(ascii));
    }

    #[test]
    fn a_shared_mail_provider_is_no_match() {
        let comparison = of_sender("name.too1s@gmail.com", &supplier());
        assert!(!comparison.on_file);
        assert_eq!(differences(&comparison), ("1".into(), "l".into()));
        assert!(of_sender("a@invoices.name.com", &supplier()).on_file);
    }
}
