use countersign_domain::{
    evidence::{Cited, Source},
    invoice::Kind,
    signal::Level,
    supplier::Supplier,
    token::{Request, ToolError},
    tools::registries::{
        Company, CompanyStatus, Entity, Listing, Screening, Topic, VatStatus, WebResult,
    },
};
use jiff::civil::date;

use super::{
    matching::{Match, Proof, compare},
    *,
};
use crate::{
    prelude::*,
    testing::{case, finish, on_file, token},
};

const ADDRESS: &str = "1 Mill Lane, Leeds LS1 1AA";

/// From `name|country|company number|address`, of which any but the name may be left out.
fn entity(written: &str) -> Entity {
    let part =
        |index| written.split('|').nth(index).filter(|part| !part.is_empty()).map(String::from);
    Entity {
        names: Vec::from_iter(part(0)),
        countries: Vec::from_iter(part(1)),
        company_number: part(2),
        addresses: Vec::from_iter(part(3)),
        ..Entity::default()
    }
}

fn cited<T>(value: T) -> Cited<T> {
    Cited::new(value, Source::Message)
}

fn known(written: &str) -> Extracted {
    let Entity { mut names, mut countries, company_number, mut addresses, .. } = entity(written);
    let (name, country, address) = (names.remove(0), countries.pop(), addresses.pop());
    let mut extracted = Extracted::default();
    let supplier = Supplier { name, country, company_number, address, ..Supplier::default() };
    extracted.identity.supplier = Some(on_file(supplier));
    extracted
}

fn newcomer(tax_id: &str) -> Extracted {
    let mut extracted = Extracted::default();
    extracted.invoice.kind = Some(cited(Kind::Invoice));
    extracted.invoice.supplier_name = Some(cited("Brindle Tools Ltd".into()));
    extracted.invoice.supplier_address = Some(cited(ADDRESS.into()));
    extracted.invoice.tax_id = Some(cited(tax_id.into()));
    extracted
}

fn down<R: Request>() -> Token<R> {
    token(|_| Err(ToolError::Unavailable("down".into())))
}

fn all_down() -> Tokens {
    Tokens {
        search_gleif: down(),
        check_vat: down(),
        search_companies_house: down(),
        screen_sanctions: down(),
        search_web: down(),
    }
}

fn investigate(extracted: &Extracted, tokens: &Tokens) -> Findings {
    finish(run(&case(vec![], vec![]), extracted, tokens))
}

fn signals(findings: &Findings) -> Vec<&'static str> {
    findings.claims.iter().map(|claim| claim.signal().name).collect()
}

#[test]
fn a_record_is_the_suppliers_only_with_proof() {
    use Match::*;
    use Proof::*;
    let pairs = [
        ("Brindle Tools Ltd|GB", "BRINDLE TOOLS LIMITED|GB", Same(NameAndCountry)),
        ("Brindle & Sons L.L.C.|RU", "OOO \"Brindle and Sons\"|RU", Same(NameAndCountry)),
        ("Brindle Tools Ltd|GB|1", "Tern Holdings Ltd|GB|00000001", Same(Number)),
        (
            "Brindle Tools|||1 Mill Lane, Leeds",
            "Brindle Tools Ltd|GB||1 Mill Ln, Leeds, LS1",
            Same(Address),
        ),
        (
            "Brindle Tools|||1 Mill Lane, Leeds",
            "Brindle Tools Ltd|GB||1 Park Lane, Leeds",
            Namesake("nothing but part of the name is the same"),
        ),
        ("Brindle Tools Ltd", "Brindle Tools Ltd|GB", Possible),
        ("Pell Voskarin|DE", "Pell Voskarin|DE", Possible),
        ("ABC LLC|US", "ABC LLC|US", Possible),
        ("Yakhont Metall LLC|RU", "Jahont Metal LLC|RU", Possible),
        ("Brindle Tools Ltd|GB", "Brindle Tools Ltd|HK", Namesake("it is in another country")),
        (
            "Brindle Tools Ltd|GB|1",
            "Brindle Tools Ltd|GB|SC000001",
            Namesake("it has another registration number"),
        ),
        ("Brindle Tools Ltd", "Brindle Tools GmbH", Namesake("it has another legal form")),
        ("Yakhont Metall LLC|DE", "Jahont Metal LLC|RU", Unrelated),
        ("Brindle Tools Ltd|GB", "Brindle Tool Hire Ltd|GB", Unrelated),
        ("Brindle Tools Ltd|GB|12345678", "Tern LLC|UA|12345678", Unrelated),
        ("---|GB", "***|GB", Unrelated),
    ];
    for (ours, theirs, expected) in pairs {
        assert_eq!(compare(&entity(ours), &entity(theirs)), expected, "{ours} and {theirs}");
    }
}

#[test]
fn only_a_true_sanctions_match_is_high() {
    let weak_alias = Entity { loose_names: vec!["Brindle Tools Ltd".into()], ..entity("Tern|GB") };
    let entries = [
        (entity("BRINDLE TOOLS LIMITED|GB"), "sanctioned", Level::High),
        (entity("BRINDLE TOOLS LIMITED"), "possibly_sanctioned", Level::Review),
        (weak_alias, "possibly_sanctioned", Level::Review),
        (entity("BRINDLE TOOLS LIMITED|IR"), "namesake", Level::Clear),
        (entity("BRINDLE TOOLS FZE"), "namesake", Level::Clear),
    ];
    for (entity, signal, level) in entries {
        let candidates = vec![cited(Listing { entity, ..Listing::default() })];
        let screening = Screening { candidates, gaps: vec!["one list is missing".into()] };
        let tokens =
            Tokens { screen_sanctions: token(move |_| Ok(screening.clone())), ..all_down() };
        let findings = investigate(&known("Brindle Tools Ltd|GB"), &tokens);
        assert_eq!(signals(&findings), [signal]);
        assert_eq!(Level::of(findings.claims.iter().map(|claim| claim.signal().weight)), level);
        assert_eq!(findings.not_checked[0].why, "one list is missing");
    }
}

#[test]
fn a_bad_standing_counts_only_when_it_is_surely_the_suppliers() {
    use CompanyStatus::*;
    let here = "Brindle Tools Ltd|GB|1|1 Mill Lane, Leeds, LS1 1AA";
    let elsewhere = "Brindle Tools Ltd|GB|2|9 Quay Road, Hull";
    let searches: [(&[(&str, CompanyStatus)], &str); 6] = [
        (&[(here, Closed)], "company_closed"),
        (&[(here, Insolvent)], "company_insolvent"),
        (&[(here, StrikeOffProposed)], "strike_off_proposed"),
        (&[(elsewhere, Closed)], "namesake"),
        (&[(here, Closed), (elsewhere, Active)], "company_registered"),
        (&[("Brindle Farms Ltd|GB", Closed)], ""),
    ];
    for (entries, signal) in searches {
        let company = |&(written, standing): &(&str, CompanyStatus)| {
            cited(Company { id: "1".into(), entity: entity(written), standing, incorporated: None })
        };
        let found: Vec<_> = entries.iter().map(company).collect();
        let tokens =
            Tokens { search_companies_house: token(move |_| Ok(found.clone())), ..all_down() };
        assert_eq!(signals(&investigate(&newcomer("GB000000001"), &tokens)).concat(), signal);
    }
}

#[test]
fn a_young_company_is_noted() {
    let (entity, incorporated) = (entity("Brindle Tools Ltd|GB"), Some(date(2026, 10, 1)));
    let found = vec![cited(Company {
        id: "1".into(),
        entity,
        standing: CompanyStatus::Active,
        incorporated,
    })];
    let tokens = Tokens { search_companies_house: token(move |_| Ok(found.clone())), ..all_down() };
    let findings = investigate(&known("Brindle Tools Ltd|GB"), &tokens);
    assert_eq!(signals(&findings), ["company_registered", "company_new"]);
}

#[test]
fn a_vat_number_is_only_ever_noted() {
    let valid = |holder: Option<&str>| VatStatus::Valid { holder: holder.map(String::from) };
    let answers = [
        (valid(None), "vat_number_valid"),
        (valid(Some("BRINDLE TOOLS LIMITED")), "vat_number_valid"),
        (valid(Some("A. MURPHY T/A BRINDLE TOOLS")), "vat_number_valid"),
        (valid(Some("TERN HOLDINGS LTD")), "vat_number_other_holder"),
        (VatStatus::NotValid, "vat_number_not_valid"),
    ];
    for (status, signal) in answers {
        let tokens = Tokens { check_vat: token(move |_| Ok(cited(status.clone()))), ..all_down() };
        let findings = investigate(&newcomer("IE0000001A"), &tokens);
        assert_eq!(signals(&findings), [signal]);
        assert_eq!(findings.claims[0].signal().weight, countersign_domain::signal::Weight::Note);
    }
}

fn web_signals(topic: Topic, result: WebResult) -> String {
    let answer = move |request: SearchWeb| {
        Ok(Vec::from_iter((request.topic == topic).then(|| cited(result.clone()))))
    };
    let tokens = Tokens { search_web: token(answer), ..all_down() };
    signals(&investigate(&newcomer("GB000000001"), &tokens)).concat()
}

fn titled(title: &str) -> WebResult {
    WebResult { title: title.into(), ..WebResult::default() }
}

#[test]
fn news_is_adverse_only_about_this_very_company() {
    let headlines = [
        ("Leeds firm Brindle Tools Ltd charged with fraud", "adverse_news"),
        ("Brindle Tools boss charged with fraud", "namesake"),
        ("Brindle Tools Inc of Leeds, Alabama, charged with fraud", ""),
        ("Brindle Tools Ltd of Leeds warns customers of invoice fraud", ""),
        ("Brindle Tools Ltd opens in Leeds", ""),
        ("Fraud rises in Leeds", ""),
    ];
    for (headline, signal) in headlines {
        assert_eq!(web_signals(Topic::AdverseNews, titled(headline)), signal, "{headline}");
    }
}

#[test]
fn a_site_or_a_place_must_bear_the_name() {
    for (site, signal) in [("brindle-tools.co.uk", "official_site"), ("directory.example", "")] {
        let page = WebResult { site: Some(site.into()), ..titled("Brindle Tools Ltd") };
        assert_eq!(web_signals(Topic::OfficialSite, page), signal);
    }
    for (title, signal) in [("Brindle Tools", "address_found"), ("Mill Café", "")] {
        let place = WebResult { address: Some(format!("{ADDRESS}, UK")), ..titled(title) };
        assert_eq!(web_signals(Topic::Address(ADDRESS.into()), place), signal);
    }
}

#[test]
fn only_what_applies_is_asked_and_an_outage_raises_nothing() {
    let cases: [(Extracted, &[&str]); 5] = [
        (known("Brindle Inc|US"), &["sanctions", "gleif"]),
        (known("Brindle Ltd|GB"), &["sanctions", "companies_house", "gleif"]),
        (newcomer("DE000000001"), &["sanctions", "gleif", "vat_number", "web_search"]),
        (newcomer("GB000000001"), &["sanctions", "companies_house", "gleif", "web_search"]),
        (Extracted::default(), &["public_record"]),
    ];
    for (extracted, checks) in cases {
        let findings = investigate(&extracted, &all_down());
        let skipped: Vec<_> = findings.not_checked.iter().map(|skip| skip.check.as_str()).collect();
        assert_eq!((skipped.as_slice(), findings.claims.len()), (checks, 0));
    }
}

#[test]
fn no_result_is_no_finding() {
    let tokens = Tokens {
        search_gleif: token(|_| Ok(vec![])),
        search_companies_house: token(|_| Ok(vec![])),
        screen_sanctions: token(|_| Ok(Screening::default())),
        search_web: token(|_| Ok(vec![])),
        ..all_down()
    };
    assert_eq!(investigate(&newcomer("GB000000001"), &tokens).claims, []);
}
