//! Picks the issue date and the due date, and settles the document's order of day and month.

use countersign_domain::evidence::Cited;
use jiff::civil;

use super::{
    calendar::{DateOrder, Written, dates_in},
    caption::{Caption, Side, lead_in},
    layout::{Layout, gap_down},
    phrase::{Phrase, Snippet},
    scoring::{Candidate, Contest, Feature, Features, Field, Ranking},
    tokens::Token,
    vocabulary::{Country, Label::*, Labels},
};
use crate::prelude::*;

const TITLES: Labels =
    Labels::of(&[Invoice, CreditNote, InvoiceNumber, CreditNumber, DocumentNumber]);
const OF_SOMETHING_ELSE: Labels =
    Labels::of(&[OtherDate, Order, Earlier, Paid, OtherDocument, Bank]);
const TELLING: Labels = Labels::of(&[IssueDate, Date, Dated, DueDate, Due, OtherNumber, Number])
    .and(TITLES)
    .and(OF_SOMETHING_ELSE);
/// In ems. The rows of a table are no further apart.
const ROW_GAP: f32 = 1.5;
const DATE_ENDINGS: [&str; 2] = ["datum", "dato"];
/// The days that suppliers give to pay.
const USUAL_TERMS: [i32; 11] = [7, 8, 10, 14, 15, 20, 21, 30, 45, 60, 90];

pub(super) struct Dates {
    pub(super) issued: Option<Cited<civil::Date>>,
    pub(super) due: Option<Cited<civil::Date>>,
    pub(super) order: Option<DateOrder>,
    pub(super) contests: [Contest; 2],
}

/// A date, and how it stands on the page.
#[derive(Clone, Copy)]
struct Sighting<'a> {
    written: Written<'a>,
    caption: Option<Caption<'a>>,
    /// Whether it is in a table of items, and so dates one of them.
    is_in_table: bool,
    /// The words and the colon before it, whether or not we know them.
    lead: Option<Snippet<'a>>,
}

pub(super) fn read(layout: &Layout, country: Option<&Country>, currency: Option<&str>) -> Dates {
    let all = layout.phrases.iter().flat_map(dates_in);
    let all: Vec<_> = all
        .map(|written| {
            let caption = layout
                .caption(written.snippet, TELLING)
                .or_else(|| shared_caption(layout, written.snippet));
            let is_in_table = match caption {
                Some(Caption { words, side }) => {
                    side == Side::Above
                        && (layout.heads_items(words.phrase)
                            || is_among_dates(layout, written.snippet))
                }
                None => {
                    layout.row_of(written.snippet.phrase).count() > 2
                        || is_among_dates(layout, written.snippet)
                }
            };
            Sighting { written, caption, is_in_table, lead: lead(layout, written.snippet) }
        })
        .collect();
    let rank = |field, features: fn(&Sighting) -> Option<Features>| {
        let candidates = all.iter().filter_map(|date| {
            let lateness = layout.lateness(date.written.snippet.phrase);
            let features = features(date)?.graded(Feature::Lateness, lateness);
            Some(Candidate { value: *date, features })
        });
        Ranking::of(field, candidates)
    };
    let rankings = [rank(Field::IssueDate, as_issue_date), rank(Field::DueDate, as_due_date)];
    let [issued, due] = rankings.each_ref().map(|ranking| ranking.leader().copied());
    let order = proven_order(&all)
        .or_else(|| stated_order(issued?.caption?))
        .or_else(|| order_by_terms(issued?.written, due?.written))
        .or_else(|| customary_order(issued.or(due)?, country, currency));
    let cite = |Sighting { written, .. }| Some(written.snippet.cite(written.read(order)?));
    let contests =
        rankings.map(|it| it.filter_map(|date| Some(cite(*date)?.map(|day| day.to_string()))));
    Dates { issued: issued.and_then(cite), due: due.and_then(cite), order, contests }
}

/// Whether it is in a column of dates, as an instalment's is.
fn is_among_dates(layout: &Layout, date: Snippet) -> bool {
    let above = layout.above(date).filter(|above| gap_down(above, date.phrase) < ROW_GAP);
    let below = layout.below(date).filter(|below| gap_down(date.phrase, below) < ROW_GAP);
    let is_date = |cell: &Phrase| {
        dates_in(cell).iter().any(|it| it.snippet.tokens().len() == cell.tokens.len())
    };
    is_date(date.phrase) && above.into_iter().chain(below).any(is_date)
}

fn lead<'s>(layout: &'s Layout<'s>, date: Snippet<'s>) -> Option<Snippet<'s>> {
    let left = layout.left_of(date.phrase).filter(|_| date.start == 0);
    let words = left.map_or(lead_in(date), Phrase::whole);
    words
        .tokens()
        .iter()
        .rev()
        .take_while(|it| it.is_sign())
        .any(|it| it.is_any(":"))
        .then_some(words)
}

/// German, Dutch and the Nordic languages make new words for a date as they need them.
fn names_a_date(lead: Snippet) -> bool {
    lead.unknown_words()
        .last()
        .is_some_and(|word| DATE_ENDINGS.iter().any(|it| word.key.ends_with(it)))
}

/// Under `Invoice no. and date`, the number stands between the date and its caption.
fn shared_caption<'s>(layout: &'s Layout<'s>, date: Snippet<'s>) -> Option<Caption<'s>> {
    let number = Some(date.before()).filter(|before| before.has_digits())?;
    let caption = layout.caption(number, TELLING)?;
    let words = caption.words.phrase.whole();
    (words.has(Date) && words.has(InvoiceNumber)).then_some(Caption { words, ..caption })
}

fn as_issue_date(date: &Sighting) -> Option<Features> {
    let snippet = date.written.snippet;
    // A letter's date stands by itself, or after the name of a town.
    let is_initialled = snippet.before().ends_with(",") && snippet.after().text().starts_with('/');
    let is_dateline = snippet.after().strays()
        <= usize::from(snippet.after().has_digits() || is_initialled)
        && (!snippet.after().has_digits() || snippet.after().text().contains(':'))
        && snippet.before().strays() <= 3
        && !snippet.before().has_digits();
    let before = snippet.before();
    let is_after_town = before.strays() > 0 && before.tokens().iter().any(|it| it.is_any(","));
    let Some(Caption { words, side }) = date.caption else {
        if date.lead.is_some_and(names_a_date) {
            return Some(Feature::QualifiedDate.into());
        }
        let features = Features::from(Feature::Dateline)
            .with(Feature::InTable, date.is_in_table)
            .with(Feature::AfterTown, is_after_town)
            .with(Feature::UnknownCaption, date.lead.is_some());
        return is_dateline.then_some(features);
    };
    let labels = words.labels();
    let is_dated = labels.has(Date) || labels.has(Dated);
    let naming = if labels.has(IssueDate) && !labels.has(Earlier) {
        // `Invoice date of the deposit` is another invoice's.
        if words.strays() > 0 && side != Side::Opening {
            Feature::QualifiedIssueDate
        } else {
            Feature::Named
        }
    } else if is_joint(words) {
        Feature::JointCaption
    } else if labels.meets(OF_SOMETHING_ELSE) || labels.has(DueDate) || labels.has(Due) {
        return None;
    } else if labels.has(Date) && labels.meets(TITLES) && words.strays() == 0 {
        Feature::TitleAndDate
    } else if labels.has(Date) {
        if words.strays() == 0
            && !labels.has(OtherNumber)
            && !labels.has(Column)
            && !date.is_in_table
        {
            Feature::BareDate
        } else {
            Feature::QualifiedDate
        }
    } else if bounds_period(snippet) {
        return None;
    } else if is_dated && words.before().labels().and(labels).meets(TITLES) {
        Feature::DatedTitle
    } else if side == Side::Opening && labels.meets(TITLES) && lead_in(snippet).strays() <= 1 {
        Feature::AfterTitle
    } else if is_dateline && labels.meets(TITLES) {
        Feature::NearTitle
    } else if is_dateline && is_dated {
        Feature::Dated
    } else {
        return None;
    };
    // In `Order 17 dated …` the date is the order's.
    let is_anothers = side == Side::Inline
        && !labels.has(IssueDate)
        && !words.ends_with(":")
        && words.before().labels().meets(OF_SOMETHING_ELSE);
    let strays = if naming == Feature::DatedTitle { snippet.before().strays().min(4) } else { 0 };
    let features = Features::from(naming)
        .counting(Feature::StrayWords, strays)
        .with(Feature::AfterTown, naming == Feature::Dated && is_after_town);
    (!is_anothers).then(|| features.with(Feature::CaptionAbove, side == Side::Above))
}

/// `Invoice / delivery date` gives one day for both.
fn is_joint(caption: Snippet) -> bool {
    let is_link = |token: &Token| token.is_any("/&") || matches!(token.key.as_str(), "and" | "und");
    caption.has(Invoice)
        && caption.has(OtherDate)
        && caption.strays() == 0
        && caption.tokens().iter().any(is_link)
}

/// As each date does in `1 May 2026 to 31 May 2026`.
fn bounds_period(date: Snippet) -> bool {
    dates_in(date.phrase).windows(2).any(|pair| {
        let (first, last) = (pair[0].snippet, pair[1].snippet);
        let link = date.phrase.snippet(first.end..last.start);
        link.tokens().len() == 1
            && !link.has(DueDate)
            && !link.ends_with("/|,")
            && (first.overlaps(date) || last.overlaps(date))
    })
}

fn as_due_date(date: &Sighting) -> Option<Features> {
    let words = date.caption?.words;
    let is_discounted = words.phrase.whole().has(Adjustment);
    let is_due = words.has(DueDate) || (words.has(Due) && words.has(Filler));
    (is_due && !is_discounted).then(|| {
        Features::from(Feature::Named).counting(Feature::StrayWords, words.strays().min(4))
    })
}

/// The order shown by the dates that can be read in one way only, if they all agree.
fn proven_order(all: &[Sighting]) -> Option<DateOrder> {
    let dates = all.iter().filter(|date| !date.caption.is_some_and(|by| by.words.has(Bank)));
    let mut orders = dates.filter_map(|date| date.written.order());
    let first = orders.next()?;
    orders.all(|order| order == first).then_some(first)
}

/// As in `Date (MM/DD/YYYY)`.
fn stated_order(caption: Caption) -> Option<DateOrder> {
    caption.words.tokens().iter().find_map(|token| match token.key.as_str() {
        "dd" => Some(DateOrder::DayFirst),
        "mm" => Some(DateOrder::MonthFirst),
        _ => None,
    })
}

/// The one order in which the time to pay is a usual one.
fn order_by_terms(issued: Written, due: Written) -> Option<DateOrder> {
    let is_usual = |order: &DateOrder| {
        let ends = issued.read(Some(*order)).zip(due.read(Some(*order)));
        ends.is_some_and(|(issued, due)| USUAL_TERMS.contains(&(due - issued).get_days()))
    };
    let mut usual = [DateOrder::DayFirst, DateOrder::MonthFirst].into_iter().filter(is_usual);
    usual.next().filter(|_| usual.next().is_none())
}

fn customary_order(
    date: Sighting,
    country: Option<&Country>,
    currency: Option<&str>,
) -> Option<DateOrder> {
    let is_english = date.caption.is_none_or(|caption| caption.words.has(English));
    let is_month_first = match (country, currency) {
        _ if !is_english => false,
        (Some(country), _) => country.month_first,
        (None, Some(currency)) => currency == "USD",
        (None, None) => return None,
    };
    Some(if is_month_first { DateOrder::MonthFirst } else { DateOrder::DayFirst })
}
