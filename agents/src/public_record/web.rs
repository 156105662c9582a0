//! Web search: the supplier's site, its address, and adverse news.

use countersign_domain::{
    claim::{Claim, Findings},
    evidence::Cited,
    name::legal::{Likeness, Name, words},
    screening::ADVERSE_WORDS,
    signal::public_record::{ADDRESS_FOUND, ADVERSE_NEWS, NAMESAKE, OFFICIAL_SITE},
    token::Token,
    tools::registries::{SearchWeb, Topic, WebResult},
};
use futures_util::future::{OptionFuture, join3};

use super::{
    matching::{bears_name, same_address},
    subject::Subject,
};
use crate::prelude::*;

const CHECK: &str = "web_search";
/// How words start in a story where the company is the one wronged, or cleared.
const INNOCENT_STEMS: [&str; 9] =
    ["victim", "warn", "imperson", "posing", "target", "prevent", "detect", "cleared", "acquit"];
const MIN_PLACE_CHARS: usize = 4;
/// Words of an address that place nothing.
const GENERIC_PLACES: [&str; 10] =
    ["street", "road", "lane", "avenue", "house", "park", "unit", "suite", "court", "business"];

pub(super) async fn check(subject: &Subject, token: &Token<SearchWeb>) -> Findings {
    let mut findings = Findings::default();
    // Searches are paid for, and tell nothing new about a known supplier's known account.
    if !subject.is_unverified {
        return findings;
    }
    let search =
        |topic| token.call(SearchWeb { name: subject.name(), country: subject.country(), topic });
    let address = subject.entity.addresses.last().cloned();
    let map = OptionFuture::from(address.map(|address| search(Topic::Address(address))));
    let (site, news, places) =
        join3(search(Topic::OfficialSite), search(Topic::AdverseNews), map).await;
    let judged = [
        Some(news.map(|stories| adverse_news(subject, &stories).ok_or("adverse news about"))),
        Some(site.map(|pages| official_site(subject, &pages).ok_or("site of"))),
        places.map(|places| places.map(|places| place(subject, &places).ok_or("map entry for"))),
    ];
    for outcome in judged.into_iter().flatten() {
        match outcome {
            Ok(Ok(claim)) => findings.claim(claim.citing(subject.sources.clone())),
            Ok(Err(sought)) => {
                findings.skip(CHECK, format!("a search found no {sought} the supplier"))
            }
            Err(error) => findings.skip(CHECK, error),
        }
    }
    findings
}

fn official_site(subject: &Subject, pages: &[Cited<WebResult>]) -> Option<Claim> {
    pages.iter().find_map(|page| {
        let site = page.value.site.as_ref()?;
        // Directories and social networks carry the name in their titles, but not in their domains.
        let label = psl::domain_str(site)?.split('.').next()?;
        let featured = page.value.featured && bears_name(&subject.entity, &page.value.title);
        let on_file =
            if subject.domains_on_file.contains(site) { ", which is on file," } else { "" };
        let text = format!(
            "A web search gives {site}{on_file} as the site of a business named {}.",
            subject.name()
        );
        (featured || bears_name(&subject.entity, label))
            .then(|| Claim::new(&OFFICIAL_SITE, text, page))
    })
}

fn place(subject: &Subject, places: &[Cited<WebResult>]) -> Option<Claim> {
    places.iter().find_map(|place| {
        let (title, address) = (&place.value.title, place.value.address.as_ref()?);
        let is_there = subject.entity.addresses.iter().any(|ours| same_address(ours, address));
        (is_there && bears_name(&subject.entity, title)).then(|| {
            Claim::new(&ADDRESS_FOUND, format!("A map shows {title} at {address}."), place)
        })
    })
}

fn adverse_news(subject: &Subject, stories: &[Cited<WebResult>]) -> Option<Claim> {
    let ours = subject.name();
    let name = Name::new(&ours);
    let adverse =
        stories.iter().filter(|story| is_adverse(&name, &story.value.title)).filter_map(|story| {
            let WebResult { title, snippet, .. } = &story.value;
            let text = format!("{title} | {}", snippet.as_deref().unwrap_or_default());
            let likeness = name.likeness_in(&text);
            let is_ours = likeness == Likeness::Exact && locates(subject, &name, &text);
            (likeness >= Likeness::Partial).then_some((is_ours, story))
        });
    let (is_ours, story) = adverse.min_by_key(|(is_ours, _)| !is_ours)?;
    let title = &story.value.title;
    Some(if is_ours {
        Claim::new(&ADVERSE_NEWS, format!("A news story about {ours} reads \"{title}\"."), story)
    } else {
        let text = format!(
            "A news story reads \"{title}\", but may be about another company than {ours}."
        );
        Claim::new(&NAMESAKE, text, story)
    })
}

/// The company's own name does not count: Tern Insolvency Ltd is not insolvent.
fn is_adverse(name: &Name, headline: &str) -> bool {
    let mut words = words(headline);
    words.retain(|word| !name.words.contains(word));
    let alleges =
        |word: &String| ADVERSE_WORDS.iter().any(|adverse| adverse.eq_ignore_ascii_case(word));
    let excuses = |word: &String| INNOCENT_STEMS.iter().any(|stem| word.starts_with(stem));
    words.iter().any(alleges) && !words.iter().any(excuses)
}

/// The story gives the supplier's number, or a place from its address.
fn locates(subject: &Subject, name: &Name, story: &str) -> bool {
    let story = words(story);
    let details =
        subject.entity.addresses.iter().map(String::as_str).chain(subject.entity.numbers());
    details.flat_map(words).any(|word| {
        word.chars().count() >= MIN_PLACE_CHARS
            && !GENERIC_PLACES.contains(&word.as_str())
            && !name.words.contains(&word)
            && story.contains(&word)
    })
}
