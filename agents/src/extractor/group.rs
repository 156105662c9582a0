//! Tells which of our companies a printed name stands for.

use countersign_domain::{
    case::{Case, Company},
    name::{
        is_near,
        legal::{Likeness, Name},
        name_key,
    },
    supplier::same_tax_id,
};

use crate::prelude::*;

/// A longer text is no name.
const LONGEST_NAME: usize = 200;
/// A shorter word is another word once a letter differs.
const SHORTEST_MISSPELT: usize = 5;

#[derive(Default)]
pub(super) struct Group {
    members: Vec<Member>,
    /// The company of ours in whose name the mail was sent.
    sender: Option<usize>,
}

struct Member {
    company: Company,
    names: Vec<(Name, String)>,
}

/// How well a printed name fits one of ours. The earlier a field, the more it counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    has_no_other_form: bool,
    words: usize,
    has_same_form: bool,
    is_exact: bool,
}

impl Group {
    pub(super) fn of(case: &Case) -> Self {
        let member = |company: Company| Member {
            names: company.names.iter().map(|name| (Name::new(name), name_key(name))).collect(),
            company,
        };
        let members: Vec<_> = case.organisation.group().into_iter().map(member).collect();
        let from = case.message.mails.last().and_then(|mail| mail.from.first()?.name.as_ref());
        let sender = from.and_then(|name| members.iter().position(|it| it.is_spelled_in(name)));
        Self { members, sender }
    }

    pub(super) fn companies(&self) -> impl Iterator<Item = &Company> {
        self.members.iter().map(|member| &member.company)
    }

    pub(super) fn sender(&self) -> Option<&Company> {
        Some(&self.members.get(self.sender?)?.company)
    }

    /// The companies that go by this name, whatever its legal form, and fit it best. A supplier may
    /// resemble us, so nothing looser says that a name is not the supplier's.
    pub(super) fn called(&self, printed: &str) -> Vec<&Company> {
        let key = name_key(printed);
        let is_known = self.members.iter().flat_map(|it| &it.names).any(|(_, ours)| *ours == key);
        if is_known { self.meant_by(printed) } else { Vec::new() }
    }

    /// The companies that a buyer's name fits best, though it be shortened or misspelt.
    pub(super) fn meant_by(&self, printed: &str) -> Vec<&Company> {
        if printed.len() > LONGEST_NAME {
            return Vec::new();
        }
        let fits: Vec<_> = self.members.iter().map(|member| member.fit(printed)).collect();
        let best = fits.iter().max().copied().flatten();
        let fitting = self.companies().zip(fits).filter(|(_, fit)| fit.is_some() && *fit == best);
        fitting.map(|(company, _)| company).collect()
    }

    /// Whether a company's whole name, with its legal form, is somewhere in a line.
    pub(super) fn is_spelled_in(&self, company: &Company, line: &str) -> bool {
        self.members.iter().any(|it| it.company.id == company.id && it.is_spelled_in(line))
    }

    pub(super) fn is_any_spelled_in(&self, line: &str) -> bool {
        self.members.iter().any(|member| member.is_spelled_in(line))
    }
}

impl Member {
    fn is_spelled_in(&self, line: &str) -> bool {
        self.names.iter().any(|(name, _)| match name.likeness_in(line) {
            Likeness::Exact => true,
            Likeness::Partial => name.form.is_none() && name.is_distinctive(),
            _ => false,
        })
    }

    fn fit(&self, printed: &str) -> Option<Fit> {
        let (name, key) = (Name::new(printed), name_key(printed));
        let words: Vec<_> = name.words.iter().map(|word| name_key(word)).collect();
        let fit = |(ours, our_key): &(Name, String)| {
            let our_words: Vec<_> = ours.words.iter().map(|word| name_key(word)).collect();
            let is_found = |ours: &&String| words.iter().any(|word| stands_for(word, ours));
            let found = our_words.iter().filter(is_found).count();
            let is_exact = ours.likeness_in(printed) == Likeness::Exact;
            let has_same_form = is_exact || (name.form.is_some() && name.form == ours.form);
            let is_like = stands_for(words.first()?, our_words.first()?)
                && (found == our_words.len() || found >= words.len());
            let initials: String = our_words.iter().filter_map(|it| it.chars().next()).collect();
            let is_whole = is_exact || key == *our_key;
            let is_run_together = our_words.len() != words.len() && is_near(&key, our_key);
            (is_whole || is_like || is_run_together || (key == initials && key.len() > 1)).then(
                || Fit {
                    has_no_other_form: has_same_form || name.form.is_none() || ours.form.is_none(),
                    words: if is_whole { our_words.len() } else { found },
                    has_same_form,
                    is_exact: is_exact || (is_whole && has_same_form),
                },
            )
        };
        self.names.iter().filter_map(fit).max()
    }
}

/// Whether a printed word is ours, as it is, misspelt or abbreviated.
fn stands_for(printed: &str, ours: &str) -> bool {
    let slips = ours.len() / SHORTEST_MISSPELT;
    let mut letters = ours.chars();
    let is_abbreviation = printed.len() > 1
        && printed.chars().next() == ours.chars().next()
        && printed.chars().all(|letter| letters.any(|it| it == letter));
    is_abbreviation || strsim::osa_distance(printed, ours) <= slips.min(2)
}

/// Our companies as one document has them: all are buyers, but for one that may have issued it.
#[derive(Clone, Copy, Default)]
pub(super) struct Buyers<'a> {
    pub(super) group: Option<&'a Group>,
    pub(super) issuer: Option<&'a Company>,
}

impl Buyers<'_> {
    pub(super) fn include(&self, name: &str) -> bool {
        let called = self.group.map(|group| group.called(name)).unwrap_or_default();
        !called.is_empty() && self.issuer.is_none_or(|issuer| !called.contains(&issuer))
    }

    pub(super) fn may_include(&self, name: &str) -> bool {
        let meant = self.group.map(|group| group.meant_by(name)).unwrap_or_default();
        meant.into_iter().any(|company| Some(company) != self.issuer)
    }

    pub(super) fn is_issuer(&self, name: &str) -> bool {
        self.group.zip(self.issuer).is_some_and(|(group, issuer)| group.called(name) == [issuer])
    }

    pub(super) fn have_tax_id(&self, id: &str) -> bool {
        let buyers = self.group.into_iter().flat_map(Group::companies);
        let mut ids = buyers.filter(|it| Some(*it) != self.issuer).flat_map(|it| &it.tax_id);
        ids.any(|ours| same_tax_id(ours, id))
    }
}
