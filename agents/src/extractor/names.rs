//! Tells what could be the name of a firm or a person from captions, addresses and prose.

use countersign_domain::message::Channel;

use super::{
    calendar::dates_in,
    phrase::{Phrase, Snippet, Term, web_address},
    tokens::{DASHES, Token, tokenise},
    vocabulary::{Label, Labels, VOCABULARY},
};
use crate::prelude::*;

const MAX_WORDS: usize = 9;
const MAX_TOKENS: usize = 24;
/// A name has none of these, unless its legal form vouches for it.
const CAPTIONS: Labels = Labels::of(&[
    Label::Invoice,
    Label::CreditNote,
    Label::Reminder,
    Label::InvoiceNumber,
    Label::DocumentNumber,
    Label::IssueDate,
    Label::Date,
    Label::DueDate,
    Label::GrandTotal,
    Label::Due,
    Label::VatId,
    Label::TaxNumber,
    Label::CompanyNumber,
    Label::Payee,
    Label::SignOff,
]);
/// Nor does it open with one of these.
const OPENERS: Labels = Labels::of(&[
    Label::Boilerplate,
    Label::Contact,
    Label::Salutation,
    Label::Street,
    Label::Order,
    Label::Reference,
    Label::PayRequest,
]);

/// The name that a line opens with, up to its legal form or the first separator.
pub(super) fn opening(line: Snippet<'_>) -> Option<Snippet<'_>> {
    let find = || find_opening(line).map(|name| name.start..name.end);
    let tokens =
        if line.is_whole() { line.phrase.memo.name.get_or_init(find).clone() } else { find() };
    tokens.map(|tokens| line.phrase.snippet(tokens))
}

fn find_opening(line: Snippet<'_>) -> Option<Snippet<'_>> {
    let line = without_lead(Some(line).filter(|it| it.tokens().iter().any(Token::is_word))?);
    let first = before_separator(line);
    let name = up_to_legal_form(line, first.end).unwrap_or(first);
    let is_caption = name.after().tokens().first().is_some_and(|next| next.is_any(":"));
    (!is_caption && !is_town(name) && is_name(name)).then_some(name)
}

/// Whether only a region and a postcode follow, as in `Dayton, OH 45402` and `Leeds, LS11 5PS`.
fn is_town(name: Snippet) -> bool {
    let [comma, region, rest @ ..] = name.after().tokens() else { return false };
    let is_region = (region.is_word() && region.key.len() <= 3)
        || name.phrase.is_labelled(name.end + 1, Label::Country);
    let has_postcode = rest.iter().take(2).any(Token::is_digits);
    comma.is_any(",")
        && is_region
        && has_postcode
        && !has_legal_form(name)
        && !name.after().has(Label::Street)
}

/// The name after a caption that promises one, which may have commas in it.
pub(super) fn captioned(line: Snippet<'_>) -> Option<Snippet<'_>> {
    let line = without_lead(line);
    let has_words = line.tokens().iter().any(Token::is_word);
    if has_words && !line.has_digits() && line.tokens().len() <= MAX_TOKENS {
        Some(line)
    } else {
        opening(line)
    }
}

/// Takes in what follows a dash. Under a caption that is more of the name, and no slogan.
pub(super) fn across_dash(name: Snippet<'_>) -> Snippet<'_> {
    let rest = name.after();
    let goes_on = matches!(rest.tokens(), [dash, words @ ..] if dash.is_any(DASHES) && words.iter().all(Token::is_word));
    if goes_on && !has_legal_form(name) { name.phrase.snippet(name.start..rest.end) } else { name }
}

/// The names with a legal form that stand later in a line, as in a footer.
pub(super) fn further<'s>(phrase: &'s Phrase<'s>) -> impl Iterator<Item = Snippet<'s>> {
    let starts = (1..phrase.tokens.len()).filter(|at| is_separator(phrase, at - 1));
    let names = starts.filter_map(|start| opening(phrase.snippet(start..phrase.tokens.len())));
    names.filter(|name| has_legal_form(*name))
}

/// Whether it is a name and an address on one line.
pub(super) fn is_sender_line(phrase: &Phrase) -> bool {
    let is_postcode = |token: &Token| token.is_digits() && (4..=6).contains(&token.key.len());
    opening(phrase.whole()).is_some_and(|name| {
        let rest = name.after();
        let separators = (rest.start..rest.end).filter(|at| is_separator(phrase, *at)).count();
        let has_place =
            rest.tokens().iter().any(is_postcode) || (rest.has(Label::Street) && rest.has_digits());
        // OCR loses small dots, and then a house number and a postcode show the parts.
        let is_parted = separators >= 2
            || (phrase.span.channel == Channel::Ocr
                && has_legal_form(name)
                && matches!(rest.tokens(), [.., house, postcode, town]
                    if house.is_digits() && is_postcode(postcode) && town.is_word()));
        is_parted && has_place && dates_in(phrase).is_empty()
    })
}

/// With its article and no colon, `Le Fournisseur` is a name and not a caption.
pub(super) fn is_style_of_party(words: Snippet) -> bool {
    let parties = Labels::of(&[Label::Seller, Label::Buyer]);
    words.tokens().len() == 2
        && words.terms().count() == 2
        && words.phrase.is_labelled(words.start, Label::Filler)
        && words
            .terms()
            .next_back()
            .is_some_and(|noun| noun.labels.meets(parties) && noun.key.len() > 3)
}

pub(super) fn has_legal_form(name: Snippet) -> bool {
    let is_placed =
        |term: &&Term| term.tokens.start > name.start || term.labels.has(Label::LeadingForm);
    name.terms().filter(is_placed).any(|term| is_legal_form(name.phrase, term))
}

/// Equal for two mentions of one name, with or without its legal form.
pub(super) fn key(name: Snippet) -> String {
    let is_kept = |at: &usize| {
        !name.phrase.tokens[*at].is_sign() && !name.phrase.is_labelled(*at, Label::LegalForm)
    };
    (name.start..name.end).filter(is_kept).map(|at| name.phrase.tokens[at].key.as_str()).collect()
}

/// As [`has_legal_form`], for a name that is on no page.
pub(super) fn ends_in_legal_form(name: &str) -> bool {
    let tokens = tokenise(name, 0..name.len(), MAX_TOKENS);
    (1..tokens.len()).any(|at| {
        VOCABULARY.longest(&tokens[at..]).is_some_and(|(length, _, labels)| {
            labels.has(Label::LegalForm) && tokens[at + length..].iter().all(Token::is_sign)
        })
    })
}

/// Drops the signs that a line opens with, the year of a copyright line, and a brand that is said
/// to be another firm's.
fn without_lead(line: Snippet<'_>) -> Snippet<'_> {
    let brand = line.terms().find(|term| term.labels.has(Label::BrandOf));
    let line = brand.map_or(line, |term| line.phrase.snippet(term.tokens.end..line.end));
    let is_copyright =
        line.tokens().iter().take(2).any(|token| token.is_any("©") || token.key == "copyright");
    let is_lead = |token: &&Token| {
        token.is_sign() || (is_copyright && (token.is_digits() || token.key == "copyright"))
    };
    line.phrase.snippet(line.start + line.tokens().iter().take_while(is_lead).count()..line.end)
}

fn is_separator(phrase: &Phrase, at: usize) -> bool {
    let token = &phrase.tokens[at];
    let stands_apart = token.spaced && phrase.joined(at + 1).is_none();
    // A slash parts the lines of an address, but may also stand within a name.
    let parts_address = token.is_any("/") && phrase.snippet(at..phrase.tokens.len()).has_digits();
    let is_rule = token.is_any(DASHES) || token.is_any("*«»>") || parts_address;
    token.is_any(",;:|•·∙●▪■◦⋅<") || (stands_apart && is_rule)
}

fn before_separator(line: Snippet<'_>) -> Snippet<'_> {
    let end = (line.start..line.end).find(|at| is_separator(line.phrase, *at));
    line.phrase.snippet(line.start..end.filter(|_| !lists_partners(line)).unwrap_or(line.end))
}

/// As in `Ashby, Cole & Dunn`, where the commas are part of the name.
fn lists_partners(line: Snippet) -> bool {
    let is_and = |token: &Token| token.is_any("&") || token.key == "and";
    let mut parts = line.tokens().split(|token| token.is_any(",") || is_and(token));
    line.tokens().iter().any(is_and)
        && parts.all(|part| matches!(part, [word, ..] if word.is_word() && part.len() <= 2))
        && !line.has_digits()
        && !line.has(Label::Country)
}

fn is_legal_form(phrase: &Phrase, term: &Term) -> bool {
    let form = phrase.snippet(term.tokens.clone());
    // `kg` is a weight and `se` a word, and in `Adelaide SA 5000` it is a state.
    let is_short = term.key.len() <= 2;
    let is_word =
        is_short && form.tokens().len() == 1 && form.text().chars().all(char::is_lowercase);
    let by_digits = [form.after().tokens().first(), form.before().tokens().last()];
    let is_place = is_short && by_digits.into_iter().flatten().any(Token::is_digits);
    let is_hyphenated =
        phrase.joined(form.end).is_some_and(|next| next.is_any(DASHES) || next.is_digits());
    term.labels.has(Label::LegalForm)
        && !is_word
        && !is_place
        && !is_hyphenated
        && phrase.joined(form.start).is_none()
}

/// The line up to the end of a legal form that begins by this token, or just after its comma.
fn up_to_legal_form(line: Snippet<'_>, by: usize) -> Option<Snippet<'_>> {
    let phrase = line.phrase;
    let reach = by + usize::from(phrase.tokens.get(by).is_some_and(|token| token.is_any(",")));
    let mut forms =
        line.terms().filter(|term| term.tokens.start > line.start && is_legal_form(phrase, term));
    let first = forms.next().filter(|form| form.tokens.start <= reach)?;
    // `Co., Ltd.` and `sp. z o.o. sp. k.` are two forms in a row.
    let mut end = forms.fold(first.tokens.end, |end, next| {
        if next.tokens.start <= end + 2 { next.tokens.end } else { end }
    });
    let is_dotted =
        first.key.len() <= 4 || phrase.snippet(first.tokens.start..end).text().contains(['.', '(']);
    end += usize::from(is_dotted && phrase.joined(end).is_some_and(|next| next.is_any(".)")));
    // In `Rohstoff AG Salzgitter` the name goes on.
    let rest = phrase.snippet(end..by);
    let goes_on = matches!(rest.tokens(), [word] if word.is_word() && !word.is_lower_case())
        && rest.strays() == 1;
    // So it does in `Bellini S.n.c. di Marco Bellini & C.`
    let names_partner =
        matches!(rest.tokens(), [of, _, ..] if of.key == "di") && !rest.has_digits();
    Some(phrase.snippet(line.start..if goes_on || names_partner { by } else { end }))
}

fn is_name(name: Snippet) -> bool {
    let tokens = name.tokens();
    let words = || tokens.iter().filter(|token| token.is_word());
    let letters: usize = words().map(|word| word.key.chars().count()).sum();
    let is_web = (0..tokens.len()).any(|at| web_address(&tokens[at..]).is_some());
    let lower_case =
        words().filter(|word| word.spaced && word.is_lower_case() && word.key.len() > 1).count();
    if letters < 2
        || tokens.len() > MAX_TOKENS
        || is_web
        || tokens.iter().any(|token| token.is_any("%$€£?=\\~^{}\u{fffd}"))
    {
        return false;
    }
    let opener = name.phrase.term_at(name.start).map(|term| term.labels).unwrap_or_default();
    // In `Mme ou M. Dupont` the second word is no legal form.
    if opener.has(Label::Salutation) && name.unknown_words().next().is_none()
        || is_misread_title(name)
    {
        return false;
    }
    if has_legal_form(name) && !key(name).is_empty() {
        let is_prose = lower_case > 4 || (lower_case > 0 && opener.has(Label::Boilerplate));
        return !is_prose
            && !name.labels().meets(Labels::of(&[Label::Payee, Label::InvoiceNumber]));
    }
    let is_known =
        name.unknown_words().next().is_none() && !name.has(Label::Firm) && !is_style_of_party(name);
    words().count() <= MAX_WORDS
        && lower_case <= if name.ends_with(".") { 1 } else { 2 }
        && !is_known
        && !is_heading(name)
        && !is_address(name)
        && !name.labels().meets(CAPTIONS)
        && !opener.meets(OPENERS)
        && !name.ends_with("!#°º")
}

/// OCR makes `INVIOICE` of a title in large type.
fn is_misread_title(line: Snippet) -> bool {
    line.phrase.span.channel == Channel::Ocr
        && matches!(line.tokens(), [word] if VOCABULARY.has_term_near(&word.key, Label::Invoice))
}

/// As `Monthly Service Charges` and `Advertising Order` are.
fn is_heading(line: Snippet) -> bool {
    const SUBJECTS: Labels = Labels::of(&[Label::Statement, Label::OtherDocument, Label::Deal]);
    let last = line.terms().next_back().filter(|term| term.tokens.end == line.end);
    last.is_some_and(|term| {
        term.labels.meets(SUBJECTS) || term.labels.has(Label::Amount) && line.has(Label::Column)
    })
}

fn is_address(line: Snippet) -> bool {
    let tokens = line.tokens();
    let last_word = tokens.iter().rposition(|token| token.spaced).unwrap_or(0);
    let opens_with_number = matches!(tokens, [first, next, ..] if first.is_digits() && (next.spaced || next.is_sign() || first.key.len() > 1));
    let ends_with_number = last_word > 0 && tokens[last_word..].iter().any(Token::is_digits);
    let digits: usize =
        tokens.iter().filter(|token| token.is_digits()).map(|token| token.key.len()).sum();
    opens_with_number || ends_with_number || digits > 4 || (digits > 0 && line.has(Label::Street))
}
