//! Picks the supplier's name, by how many independent signs agree on it, and its address.

use alloc::collections::{BTreeMap, BTreeSet};

use countersign_domain::{
    evidence::{Cited, Sources},
    message::Channel,
};

use super::{
    addresses::{self, FOOTER, is_address_line},
    group::Buyers,
    layout::{Layout, best, gap_down},
    names,
    parties::{Blocks, Party, block_from, block_up_to},
    phrase::{Phrase, Snippet, web_addresses},
    tokens::fold,
    vocabulary::Label,
};
use crate::prelude::*;

const MIN_SCORE: f32 = 3.0;
/// How far down the page a letterhead reaches.
const LETTERHEAD: f32 = 0.3;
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

/// The ways in which a document points at its issuer. Each counts once for a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    SellerCaption,
    AccountHolder,
    SenderLine,
    Letterhead,
    LargeType,
    Footer,
    /// The legal name and address that company law has put in the footer.
    Imprint,
    Signature,
    LegalForm,
    HeadsAddress,
    HeadsContacts,
    Domain,
    Repeated,
    Addressee,
    AmongBuyersLines,
    Bank,
    InTable,
}

#[derive(Default)]
struct Candidate<'a> {
    signs: BTreeMap<Sign, f32>,
    /// Each mention, with how good a spelling of the name it is.
    mentions: Vec<(f32, Snippet<'a>)>,
}

impl<'a> Candidate<'a> {
    fn add(&mut self, name: Snippet<'a>, signs: impl IntoIterator<Item = (Sign, f32)>) {
        let mut spelling = 0.0;
        for (sign, points) in signs {
            let known = self.signs.entry(sign).or_insert(points);
            *known = known.max(points);
            spelling += if sign == Sign::LegalForm { 10.0 } else { points };
        }
        if self.mentions.iter().take(2).any(|(_, other)| !other.overlaps(name)) {
            self.signs.insert(Sign::Repeated, 1.0);
        }
        self.mentions.push((spelling, name));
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
) -> Option<Supplier> {
    let domains = domains(layout, blocks);
    let mut candidates: BTreeMap<String, Candidate> = BTreeMap::new();
    let mut mention = |name: Snippet<'s>, signs: Vec<(Sign, f32)>| {
        if !buyers.include(name.text()) {
            let as_issuer = buyers.is_issuer(name.text()).then_some((Sign::SellerCaption, 12.0));
            let signs = signs.into_iter().chain(as_issuer).chain(signs_of_name(name, &domains));
            candidates.entry(names::key(name)).or_default().add(name, signs);
        }
    };
    let mut rank = 0;
    for phrase in &layout.phrases {
        if let Some(name) = names::opening(phrase.whole()).filter(|name| !is_item(layout, *name)) {
            let signs = signs_of_line(layout, blocks, name, rank);
            rank += usize::from(blocks.party_of(phrase) != Some(Party::Buyer));
            mention(name, signs.collect());
        }
        for name in names::further(phrase).filter(|_| blocks.party_of(phrase) != Some(Party::Buyer))
        {
            let in_footer = (phrase.depth() > FOOTER).then_some((Sign::Footer, 1.0));
            mention(name, in_footer.into_iter().collect());
        }
    }
    for &(party, name) in &blocks.named {
        let sign = match party {
            Party::Seller => (Sign::SellerCaption, 12.0),
            Party::Payee => (Sign::AccountHolder, 5.0),
            Party::Buyer => (Sign::Addressee, -9.0),
        };
        mention(name, vec![sign]);
    }
    let scored = candidates.iter().map(|(key, it)| (it.signs.values().sum(), (key, it)));
    let (key, likeliest) = best(scored.clone(), MIN_SCORE)?;
    // A logo gives the short form of the name that the firm is registered under.
    let is_registered = |it: &Candidate| it.signs.contains_key(&Sign::LegalForm);
    let in_law = scored.filter(|(_, (longer, it))| {
        longer.starts_with(key) && is_registered(it) && it.signs.contains_key(&Sign::HeadsAddress)
    });
    let in_law = best(in_law, MIN_SCORE).filter(|_| !is_registered(likeliest));
    let chosen = in_law.map_or(likeliest, |(_, it)| it);
    let name = best(chosen.mentions.iter().copied(), f32::MIN)?;
    let mentions =
        core::iter::once(name).chain(chosen.mentions.iter().map(|(_, mention)| *mention));
    Some(Supplier {
        name: in_full(layout, name),
        key: names::key(name),
        has_legal_form: names::has_legal_form(name),
        address: mentions.into_iter().find_map(|name| address(layout, name)),
    })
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
    let is_whole = |snippet: Snippet| snippet.tokens().len() == snippet.phrase.tokens.len();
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
            && (is_only_form || stands_alone && names::opening(second).is_some_and(is_whole))
    };
    let pairs = [
        layout.above(name).map(|above| (above, line)),
        layout.below(name).map(|below| (line, below)),
    ];
    let halves = pairs.into_iter().flatten().find(is_one_name).filter(|_| is_whole(name));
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

fn holding<const N: usize>(signs: [(bool, Sign, f32); N]) -> impl Iterator<Item = (Sign, f32)> {
    signs.into_iter().filter(|(holds, ..)| *holds).map(|(_, sign, points)| (sign, points))
}

fn signs_of_name(
    name: Snippet,
    domains: &BTreeSet<String>,
) -> impl Iterator<Item = (Sign, f32)> + use<> {
    let key = names::key(name);
    let first_word = name.tokens().first().map_or("", |word| word.key.as_str());
    let shares = |a: &str, b: &str| b.len() >= MIN_DOMAIN_MATCH && a.starts_with(b);
    let is_domain =
        domains.iter().any(|domain| *domain == key || shares(&key, domain) || shares(domain, &key));
    let is_like_domain =
        domains.iter().any(|domain| domain == first_word || shares(domain, first_word));
    holding([
        (names::has_legal_form(name), Sign::LegalForm, 3.0),
        (is_domain || is_like_domain, Sign::Domain, if is_domain { 3.5 } else { 2.0 }),
        (name.has(Label::Bank) || name.before().has(Label::Bank), Sign::Bank, -5.0),
    ])
}

/// `rank` counts the names that come before this one, the buyer's aside.
fn signs_of_line(
    layout: &Layout,
    blocks: &Blocks,
    name: Snippet,
    rank: usize,
) -> impl Iterator<Item = (Sign, f32)> + use<> {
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
    holding([
        (names::is_sender_line(phrase) && !is_buyers, Sign::SenderLine, 5.0),
        (is_high && !is_value, Sign::Letterhead, (3.5 - rank as f32).max(0.5) - 3.0 * lateness),
        (is_high && !is_logo, Sign::LargeType, 2.5 * layout.prominence(phrase)),
        (is_low && heads_block, Sign::Footer, 1.5),
        (!is_buyers && addresses::is_imprint(layout, name, &block), Sign::Imprint, 3.0),
        (is_signed, Sign::Signature, 3.0),
        (has_address && !is_buyers, Sign::HeadsAddress, if heads_block { 2.0 } else { 1.0 }),
        (has_contacts && heads_block && !is_buyers, Sign::HeadsContacts, 1.5),
        (is_buyers, Sign::AmongBuyersLines, -3.0),
        (has_figures && !has_address, Sign::InTable, -1.5),
    ])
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
