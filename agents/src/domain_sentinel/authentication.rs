//! What our own receiving server said of the sender (RFC 8601).

use countersign_domain::{
    host::Host,
    message::{Mail, Span},
};

use crate::prelude::*;

/// Stands for Microsoft 365 among the trusted servers, since its header carries no id.
const MICROSOFT_365: &str = "microsoft365";
/// Microsoft's reason for a sender that merely publishes no policy.
const WEAK_RECORDS: &str = "001";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Passed,
    Failed,
    /// No policy, no result, or a relay in between.
    Unknown,
}

/// One `method=result`, with its `name=value` properties.
struct Clause(Vec<(String, String)>);

impl Clause {
    fn parse(text: &str) -> Self {
        let words = text.split('=').map(str::trim).collect::<Vec<_>>().join("=");
        let pairs = words.split_whitespace().filter_map(|word| word.split_once('='));
        Self(pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect())
    }

    fn says(&self, method: &str, result: &str) -> bool {
        self.0.first().is_some_and(|(name, value)| name == method && value == result)
    }

    fn property(&self, wanted: &str) -> Option<&str> {
        self.0.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.as_str())
    }

    fn names(&self, property: &str, sender: &Host) -> bool {
        let domain = self.property(property).and_then(|value| value.rsplit('@').next());
        domain.and_then(Host::parse).is_some_and(|domain| domain.same_owner(sender))
    }
}

/// The topmost header that a trusted server wrote. Anyone can write those below it.
pub(super) fn trusted_header<'a>(mail: &'a Mail, trusted: &[String]) -> Option<&'a Span> {
    let trusts = |id: &str| trusted.iter().any(|known| known.eq_ignore_ascii_case(id));
    let mut headers = mail.headers("Authentication-Results").enumerate();
    let found = headers.find(|(position, header)| {
        let text = without_comments(&header.text);
        let first = text.split(';').next().unwrap_or_default();
        match first.contains('=') {
            true => *position == 0 && trusts(MICROSOFT_365),
            false => {
                first.split_whitespace().next().is_some_and(|id| id != MICROSOFT_365 && trusts(id))
            }
        }
    });
    found.map(|(_, header)| header)
}

/// What the header says of this From domain.
pub(super) fn outcome(header: &str, sender: &Host) -> Outcome {
    let clauses: Vec<_> = without_comments(header).split(';').map(Clause::parse).collect();
    let any = |method, result, also: &dyn Fn(&Clause) -> bool| {
        clauses.iter().any(|clause| clause.says(method, result) && also(clause))
    };
    let on_sender =
        |it: &Clause| it.property("header.from").is_none() || it.names("header.from", sender);
    let signed_by_sender =
        |it: &Clause| it.names("header.d", sender) || it.names("header.i", sender);
    let is_refused = any("dmarc", "fail", &on_sender)
        || any("compauth", "fail", &|it| it.property("reason") != Some(WEAK_RECORDS));
    let is_relayed = any("arc", "pass", &|_| true) || any("compauth", "pass", &|_| true);

    if is_refused {
        if is_relayed { Outcome::Unknown } else { Outcome::Failed }
    } else if any("dmarc", "pass", &on_sender)
        || any("dkim", "pass", &signed_by_sender)
        || any("spf", "pass", &|it| it.names("smtp.mailfrom", sender))
    {
        Outcome::Passed
    } else {
        Outcome::Unknown
    }
}

/// In lower case, with comments gone and quoted strings disarmed: the sender chooses what is in
/// both, and could otherwise write a result of its own there.
fn without_comments(header: &str) -> String {
    let mut kept = String::with_capacity(header.len());
    let (mut depth, mut quoted) = (0_usize, false);
    let mut characters = header.chars();
    while let Some(c) = characters.next() {
        match c {
            '\\' => _ = characters.next(),
            '"' if depth == 0 => quoted = !quoted,
            ';' | '=' | ' ' | '\t' if quoted => {}
            '(' if !quoted => depth += 1,
            ')' if !quoted => {
                depth = depth.saturating_sub(1);
                kept.push(' ');
            }
            _ if depth == 0 => kept.push(c.to_ascii_lowercase()),
            _ => {}
        }
    }
    kept
}
