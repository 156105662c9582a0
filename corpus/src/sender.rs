//! Whom a mail claims to be from, and what the buyer's server made of that.

use crate::{
    buyer,
    mail::Mailbox,
    scenario::{Auth, Role, Sender, Trick},
    supplier::{FREE_MAIL, SUFFIX, Supplier, label},
};

/// Ages of domains, in days.
pub(crate) const ESTABLISHED: u32 = 4_200;
const JUST_REGISTERED: u32 = 9;

const PLATFORMS: [&str; 4] = [
    "quickbooks@notification.intuit.com",
    "messaging-service@post.xero.com",
    "message-service@sender.zohobooks.com",
    "invoicing@messaging.squareup.com",
];

impl Sender {
    pub(crate) fn mailbox(self, supplier: &Supplier) -> Mailbox {
        let (local, domain) = supplier.email.split_once('@').unwrap_or_default();
        let (company, stem) = (supplier.profile.name.as_str(), label(&supplier.profile.domain));
        let at = |domain: &str| format!("{local}@{}", ascii(domain));
        let (name, address) = match self {
            Self::Supplier => (company, at(domain)),
            Self::Capitals => (company, at(domain).to_uppercase()),
            Self::Subdomain => (company, at(&format!("invoices.{domain}"))),
            Self::Sibling => (company, at(&format!("{stem}.test"))),
            Self::Platform => (company, supplier.habit("platform", &PLATFORMS).to_string()),
            Self::FreeMail => (company, format!("{stem}.payments@{FREE_MAIL}")),
            Self::NearMiss => (company, format!("{}@{domain}", Trick::Double.disguise(local))),
            Self::DisplayName => {
                (supplier.email.as_str(), format!("office@postbox-relay.{SUFFIX}"))
            }
            Self::Unregistered => (company, at(&format!("{stem}-group.{SUFFIX}"))),
            Self::FalseColleague => return false_colleague(buyer::COLLEAGUE),
            Self::Lookalike(trick) => (company, at(&format!("{}.{SUFFIX}", trick.disguise(stem)))),
        };
        Mailbox { name: name.into(), address }
    }

    /// The domain that a registry would know this sender by, and its age.
    pub(crate) fn registration(self, supplier: &Supplier) -> Option<(String, u32)> {
        let age = match self {
            Self::Unregistered => return None,
            Self::Lookalike(_) | Self::FalseColleague | Self::DisplayName => JUST_REGISTERED,
            _ if supplier.role == Role::Front => JUST_REGISTERED,
            _ => ESTABLISHED,
        };
        let host = self.mailbox(supplier).host().to_lowercase();
        let start = host.rmatch_indices('.').nth(1).map_or(0, |(dot, _)| dot + 1);
        Some((host[start..].to_owned(), age))
    }
}

pub(crate) fn colleague(name: &str, domain: &str) -> Mailbox {
    Mailbox {
        name: name.into(),
        address: format!("{}@{domain}", name.to_lowercase().replace(' ', ".")),
    }
}

pub(crate) fn false_colleague(name: &str) -> Mailbox {
    colleague(name, &format!("{}.{SUFFIX}", Trick::Digit.disguise(label(buyer::DOMAIN))))
}

pub(crate) fn ascii(domain: &str) -> String {
    idna::domain_to_ascii(domain).expect("an invented domain is well formed")
}

impl Trick {
    /// Gives `name`, which is ASCII, back unchanged if it lacks the letter that the trick needs.
    pub(crate) fn disguise(self, name: &str) -> String {
        // Early in the name, and clear of the hyphen or dot between its words.
        let (head, tail) = name.split_at(4);
        let (letter, rest) = tail.split_at(1);
        let swap = |pairs: &[(char, &str)]| {
            let present = pairs.iter().find(|(genuine, _)| name.contains(*genuine));
            present.map_or(name.to_owned(), |(genuine, fake)| name.replacen(*genuine, fake, 1))
        };
        match self {
            Self::Rn => swap(&[('m', "rn")]),
            Self::Digit => swap(&[('l', "1"), ('o', "0")]),
            Self::Cyrillic => swap(&[('a', "а"), ('e', "е"), ('o', "о")]),
            Self::Double => format!("{head}{letter}{tail}"),
            Self::Omit => format!("{head}{rest}"),
            Self::Transpose => format!("{head}{}{letter}{}", &rest[..1], &rest[1..]),
            Self::Hyphen => format!("{head}-{tail}"),
            Self::Dot => format!("{head}.{tail}"),
            Self::Lure => format!("{name}-billing"),
            Self::Flatten => format!("{name}-{SUFFIX}"),
            Self::AsSubdomain => format!("{name}.{SUFFIX}.secure-remit"),
            Self::Combo => Self::Lure.disguise(&Self::Omit.disguise(name)),
        }
    }
}

impl Auth {
    /// The `Authentication-Results` headers, topmost first.
    pub(crate) fn results(self, from: &Mailbox) -> Vec<String> {
        let domain = from.host().to_lowercase();
        let standard = |spf, dkim, dmarc| {
            format!(
                "{}; spf={spf} smtp.mailfrom={domain}; dkim={dkim} header.d={domain}; \
                 dmarc={dmarc} header.from={domain}",
                buyer::MAIL_SERVER
            )
        };
        let microsoft = |result, dkim, composite| {
            format!(
                "spf={result} (sender IP is 192.0.2.25) smtp.mailfrom={domain}; dkim={dkim};\
                 dmarc={result} action=none header.from={domain};compauth={result} reason={composite}"
            )
        };
        match self {
            Self::None => Vec::new(),
            Self::Pass => vec![standard("pass", "pass", "pass")],
            Self::Relayed => vec![standard("softfail", "pass", "pass")],
            Self::Fail => vec![standard("fail", "none", "fail")],
            Self::Forged => [Self::Fail.results(from), Self::Pass.results(from)].concat(),
            Self::Microsoft => {
                let dkim = format!("pass (signature was verified) header.d={domain}");
                vec![microsoft("pass", dkim, "100")]
            }
            Self::MicrosoftFail => {
                vec![microsoft("fail", "none (message not signed) header.d=none".into(), "000")]
            }
        }
    }
}
