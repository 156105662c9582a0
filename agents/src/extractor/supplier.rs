//! Picks the supplier's name, by how many independent signs agree on it, and its address.

use alloc::collections::{BTreeMap, BTreeSet};
use core::mem::take;

use countersign_domain::{
    evidence::{Cited, Sources},
    message::Channel,
};
use countersign_letters::caption::fold;

use super::{
    addresses::{self, FOOTER, is_address_line},
    group::Buyers,
    layout::{Layout, gap_down},
    names,
    parties::{Blocks, Party, block_from, block_up_to},
    phrase::{Phrase, Snippet, web_addresses},
    scoring::{Candidate, Contest, Feature, Features, Field, Ranking},
    vocabulary::Label,
};
use crate::prelude::*;

/// How far down the page a letterhead reaches.
const LETTERHEAD: f32 = 0.3;
/// How many names in a letterhead count as coming early.
const FIRST_NAMES: usize = 3;
/// How many times the size of the body type a logo is.
const LOGO_SCALE: f32 = 3.0;
/// In ems. Lines further apart than this are not one paragraph.
const LINE_GAP: f32 = 0.7;
const MAX_ADDRESS_LINES: usize = 4;
/// How many lines above an item its table's headings are looked for.
const MAX_ITEMS: usize = 8;
const MAX_DOMAINS: usize = 20;
/// A shorter name would be found in a domain by chance.
const MIN_DOMAIN_MATCH: usize = 4;

/// The places where a page gives one name. Each feature counts once for it.
#[derive(Default)]
struct Name<'a> {
    features: Features,
    mentions: Vec<Candidate<Snippet<'a>>>,
}

impl<'a> Name<'a> {
    fn add(&mut self, name: Snippet<'a>, features: Features) {
        let is_repeated = self.mentions.iter().take(2).any(|other| !other.value.overlaps(name));
        self.features =
            take(&mut self.features).and(&features).with(Feature::Repeated, is_repeated);
        self.mentions.push(Candidate { value: name, features });
    }

    fn is_registered(&self) -> bool {
        self.features.has(Feature::LegalForm)
    }

    /// The mention that speaks most for it, with its legal form if any has one.
    fn spelling(&self) -> Option<Snippet<'a>> {
        let is_full =
            |it: &&Candidate<_>| it.features.has(Feature::LegalForm) == self.is_registered();
        let ranking =
            Ranking::of(Field::SupplierName, self.mentions.iter().filter(is_full).cloned());
        ranking.candidates().next().map(|mention| mention.value)
    }
}

pub(super) struct Supplier {
    pub(super) name: Cited<String>,
    /// As [`names::key`] gives it.
    pub(super) key: String,
    pub(super) has_legal_form: bool,
    pub(super) address: Option<Cited<String>>,
}

pub(super) fn read<'s>(
    layout: &'s Layout<'s>,
    blocks: &Blocks<'s>,
    buyers: Buyers,
) -> (Option<Supplier>, Contest) {
    let all = names_on(layout, blocks, buyers);
    let candidates = all
        .iter()
        .map(|(key, name)| Candidate { value: (key, name), features: name.features.clone() });
    let ranking = Ranking::of(Field::SupplierName, candidates).filter_map(|(key, name)| {
        Some(registered(&all, key).filter(|_| !name.is_registered()).unwrap_or(name))
    });
    let supplier = ranking.leader().and_then(|chosen| {
        let name = chosen.spelling()?;
        let mut mentions = core::iter::once(name).chain(chosen.mentions.iter().map(|it| it.value));
        Some(Supplier {
            name: in_full(layout, name),
            key: names::key(name),
            has_legal_form: names::has_legal_form(name),
            address: mentions.find_map(|name| address(layout, name)),
        })
    });
    (supplier, ranking.filter_map(|name| Some(in_full(layout, name.spelling()?))))
}

/// Every name that is not ours, by its key.
fn names_on<'s>(
    layout: &'s Layout<'s>,
    blocks: &Blocks<'s>,
    buyers: Buyers,
) -> BTreeMap<String, Name<'s>> {
    let domains = domains(layout, blocks);
    let mut all: BTreeMap<String, Name> = BTreeMap::new();
    let mut mention = |name: Snippet<'s>, features: Features| {
        if !buyers.include(name.text()) {
            let features = features
                .with(Feature::SellerCaption, buyers.is_issuer(name.text()))
                .and(&features_of_name(name, &domains));
            all.entry(names::key(name)).or_default().add(name, features);
        }
    };
    let mut earlier: Vec<&Phrase> = Vec::new();
    for phrase in &layout.phrases {
        let is_buyers = blocks.party_of(phrase) == Some(Party::Buyer);
        if let Some(name) = names::opening(phrase.whole()).filter(|name| !is_item(layout, *name)) {
            // Of two names side by side, neither comes first.
            let rank = earlier.iter().filter(|it| !it.at.rect.shares_row(phrase.at.rect)).count();
            mention(name, features_of_line(layout, blocks, name, rank));
            earlier.extend((!is_buyers && rank < FIRST_NAMES).then_some(phrase));
        }
        for name in names::further(phrase).filter(|_| !is_buyers) {
            mention(name, Features::default().with(Feature::InFooter, phrase.depth() > FOOTER));
        }
    }
    for &(party, name) in &blocks.named {
        let feature = match party {
            Party::Seller => Feature::SellerCaption,
            Party::Payee => Feature::AccountHolder,
            Party::Buyer => Feature::Addressee,
        };
        mention(name, feature.into());
    }
    all
}

/// A logo gives the short form of the name that the firm is registered under.
fn registered<'n, 's>(all: &'n BTreeMap<String, Name<'s>>, short: &str) -> Option<&'n Name<'s>> {
    let longer = all.iter().filter(|(key, name)| {
        key.starts_with(short) && name.is_registered() && name.features.has(Feature::AboveAddress)
    });
    let candidates =
        longer.map(|(_, name)| Candidate { value: name, features: name.features.clone() });
    Ranking::of(Field::SupplierName, candidates).leader().copied()
}

/// A product's name may have a maker's in it. It stands under a table's headings, before its price.
fn is_item(layout: &Layout, name: Snippet) -> bool {
    let is_figure = |cell: &Phrase| {
        cell.at.rect.left > name.phrase.at.rect.left
            && cell.whole().is_wordless()
            && cell.whole().has_digits()
    };
    let column = core::iter::successors(layout.above(name), |cell| layout.above(cell.whole()));
    layout.row_of(name.phrase).any(is_figure)
        && column
            .take(MAX_ITEMS)
            .any(|cell| cell.whole().has(Label::Column) && layout.heads_items(cell))
        && name.phrase.depth() < FOOTER
}

/// The name with its other half, where it is broken over two lines of the same type.
fn in_full<'s>(layout: &'s Layout<'s>, name: Snippet<'s>) -> Cited<String> {
    let line = name.phrase;
    let is_one_name = |&(upper, lower): &(&Phrase, &Phrase)| {
        let (first, second) = (upper.whole(), lower.whole());
        let is_set_alike = upper.at.size == lower.at.size
            && upper.at.bold == lower.at.bold
            && gap_down(upper, lower) < LINE_GAP;
        let is_only_form = second.has(Label::LegalForm) && names::key(second).is_empty();
        // A person over a firm is an address, so two lines that stand alone are needed.
        let stands_alone = names::has_legal_form(second)
            && layout.below(second).is_none_or(|next| gap_down(lower, next) > LINE_GAP)
            && block_up_to(layout, upper).count() == 1;
        is_set_alike
            && names::opening(first).is_some()
            && !names::has_legal_form(first)
            && !first.has_digits()
            && (is_only_form
                || stands_alone && names::opening(second).is_some_and(Snippet::is_whole))
    };
    let pairs = [
        layout.above(name).map(|above| (above, line)),
        layout.below(name).map(|below| (line, below)),
    ];
    let halves = pairs.into_iter().flatten().find(is_one_name).filter(|_| name.is_whole());
    halves
        .and_then(|(upper, lower)| joined(&[upper.whole(), lower.whole()], " "))
        .unwrap_or_else(|| name.cite_text())
}

fn joined(lines: &[Snippet], separator: &str) -> Option<Cited<String>> {
    let texts: Vec<&str> = lines.iter().map(|line| line.text().trim_end_matches(',')).collect();
    Some(Cited::new(
        texts.join(separator),
        Sources::gather(lines.iter().map(|line| line.source()))?,
    ))
}

fn features_of_name(name: Snippet, domains: &BTreeSet<String>) -> Features {
    let key = names::key(name);
    let first_word = name.tokens().first().map_or("", |word| word.key.as_str());
    let shares = |a: &str, b: &str| b.len() >= MIN_DOMAIN_MATCH && a.starts_with(b);
    let is_domain =
        domains.iter().any(|domain| *domain == key || shares(&key, domain) || shares(domain, &key));
    let is_like_domain =
        domains.iter().any(|domain| domain == first_word || shares(domain, first_word));
    Features::default()
        .with(Feature::LegalForm, names::has_legal_form(name))
        .with(Feature::LikeDomain, is_domain || is_like_domain)
        .with(Feature::IsDomain, is_domain)
        .with(Feature::Bank, name.has(Label::Bank) || name.before().has(Label::Bank))
}

/// `rank` counts the names that come before this one, the buyer's aside.
fn features_of_line(layout: &Layout, blocks: &Blocks, name: Snippet, rank: usize) -> Features {
    let phrase = name.phrase;
    let block = block_from(layout, phrase.whole());
    let above = layout.above(phrase.whole());
    let heads_block = names::has_legal_form(name)
        || !above.is_some_and(|above| {
            gap_down(above, phrase) < 1.0 && names::opening(above.whole()).is_some()
        });
    let is_buyers = blocks.party_of(phrase) == Some(Party::Buyer);
    let lateness = layout.lateness(phrase);
    let is_high = !layout.is_mail && !is_buyers && lateness < LETTERHEAD;
    let is_low = !layout.is_mail && phrase.depth() > FOOTER;
    // OCR makes words of any logo, and mostly the wrong ones.
    let is_logo =
        phrase.span.channel == Channel::Ocr && phrase.at.size > LOGO_SCALE * layout.body_size;
    let is_signed = above
        .is_some_and(|above| above.whole().has(Label::SignOff) && gap_down(above, phrase) < 6.0);
    let has_address = addresses::is_address(&block);
    let has_contacts = addresses::has_particulars(&block);
    let is_value = layout.left_of(phrase).is_some_and(|left| left.whole().ends_with(":"))
        && blocks.party_of(phrase).is_none();
    let has_figures = layout.row_of(phrase).filter(|cell| cell.whole().is_wordless()).count() >= 2;
    let features = Features::default()
        .with(Feature::SenderLine, addresses::is_return_address(layout, phrase) && !is_buyers)
        .graded(
            Feature::Prominence,
            if is_high && !is_logo { layout.prominence(phrase) } else { 0.0 },
        )
        .with(Feature::InFooter, is_low && heads_block)
        .with(Feature::HeadsFooter, is_low && heads_block)
        .with(Feature::Imprint, !is_buyers && addresses::is_imprint(layout, name, &block))
        .with(Feature::Signature, is_signed)
        .with(Feature::AboveAddress, has_address && !is_buyers)
        .with(Feature::HeadsAddress, has_address && heads_block && !is_buyers)
        .with(Feature::HeadsContacts, has_contacts && heads_block && !is_buyers)
        .with(Feature::AmongBuyersLines, is_buyers)
        .with(Feature::InTable, has_figures && !has_address);
    if !is_high || is_value {
        return features;
    }
    features
        .with(Feature::Letterhead, true)
        .graded(Feature::Height, 1.0 - lateness / LETTERHEAD)
        .counting(Feature::Precedence, FIRST_NAMES.saturating_sub(rank))
}

/// The telling part of each domain outside the buyer's lines: `brindletools` of `brindle-tools.co.uk`.
fn domains(layout: &Layout, blocks: &Blocks) -> BTreeSet<String> {
    let sellers =
        layout.phrases.iter().filter(|phrase| blocks.party_of(phrase) != Some(Party::Buyer));
    let stems = sellers.flat_map(web_addresses).filter_map(|address| {
        let text = address.text().to_lowercase();
        let host = text.rsplit('@').next()?.rsplit("//").next()?.split('/').next()?;
        let domain = psl::domain_str(host.trim_end_matches(['.', ',', ')']))?;
        Some(fold(domain.split('.').next()?))
    });
    stems.take(MAX_DOMAINS).collect()
}

/// The rest of a one-line address, or the lines of one under the name.
fn address<'s>(layout: &'s Layout<'s>, name: Snippet<'s>) -> Option<Cited<String>> {
    let lines: Vec<Snippet> = if name.start == 0 && names::is_sender_line(name.phrase) {
        let signs = name.after().tokens().iter().take_while(|token| token.is_sign()).count();
        vec![name.phrase.snippet(name.end + signs..name.phrase.tokens.len())]
    } else {
        let below = block_from(layout, name).into_iter().skip(1).take(MAX_ADDRESS_LINES + 1);
        below
            .skip_while(|line| !is_address_line(*line))
            .take_while(|line| is_address_line(*line))
            .collect()
    };
    joined(&lines, ", ")
}
