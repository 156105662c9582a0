use countersign_domain::tools::registries::{
    CheckVat, CompanyStatus, Entity, SearchCompaniesHouse, SearchGleif, VatStatus,
};
use serde_json::{Value, json};
use wiremock::{
    Mock, MockServer, ResponseTemplate,
    matchers::{basic_auth, body_json, path, query_param},
};

use crate::testing::*;

fn by_name(name: &str) -> SearchGleif {
    SearchGleif { name: name.into(), country: Some("gb".into()) }
}

fn lei_page(status: &str, lei_status: &str, last_page: usize) -> ResponseTemplate {
    ok(
        json!({"meta": {"pagination": {"lastPage": last_page}}, "data": [{"id": "LEI1", "attributes": {
        "entity": {"legalName": {"name": "Brindle Ltd"}, "status": status, "registeredAs": "00000001",
            "otherNames": [{"name": "Old Mill Ltd", "type": "PREVIOUS_LEGAL_NAME"}],
            "legalAddress": {"addressLines": ["1 Mill Lane"], "city": "Leeds", "region": null,
                "country": "GB", "postalCode": "LS1 1AA"}},
        "registration": {"status": lei_status}}}]}),
    )
}

#[tokio::test]
async fn gleif_is_read_page_by_page_and_a_lapsed_lei_is_still_an_active_company() {
    let server = MockServer::start().await;
    let pages =
        [("1", "ACTIVE", "LAPSED"), ("2", "INACTIVE", "RETIRED"), ("3", "NULL", "DUPLICATE")];
    for (number, status, lei_status) in pages {
        Mock::given(query_param("page[number]", number))
            .and(query_param("filter[entity.names]", "Brindle Ltd"))
            .and(query_param("filter[entity.legalAddress.country]", "GB"))
            .respond_with(lei_page(status, lei_status, 500))
            .mount(&server)
            .await;
    }
    let lookups = open(&format!("gleif.url = '{}'", server.uri())).await;
    let (found, kept) = ask(&lookups, by_name("!Brindle, Ltd")).await;
    let found = found.unwrap();
    let standings: Vec<_> = found.iter().map(|company| company.value.standing).collect();
    assert_eq!(standings, [CompanyStatus::Active, CompanyStatus::Closed]);
    assert_eq!(kept.len(), super::MAX_PAGES);
    let brindle = Entity {
        names: vec!["Brindle Ltd".into()],
        loose_names: vec!["Old Mill Ltd".into()],
        countries: vec!["GB".into()],
        company_number: Some("00000001".into()),
        other_numbers: vec![],
        addresses: vec!["1 Mill Lane, Leeds, LS1 1AA".into()],
    };
    assert_eq!(found[0].value.entity, brindle);
}

#[tokio::test]
async fn a_company_whose_legal_name_is_in_another_script_is_known_by_its_latin_one() {
    let server = MockServer::start().await;
    let latin = json!({"name": "Glaros AE", "type": "PREFERRED_ASCII_TRANSLITERATED_LEGAL_NAME"});
    let entity = json!({"legalName": {"name": "ΓΛΑΡΟΣ ΑΕ"}, "transliteratedOtherNames": [latin]});
    let page = ok(json!({"data": [{"id": "LEI2", "attributes": {"entity": entity}}]}));
    let search = Mock::given(query_param("filter[entity.names]", "Glaros AE"));
    search.respond_with(page).mount(&server).await;
    let lookups = open(&format!("gleif.url = '{}'", server.uri())).await;
    let found = ask(&lookups, by_name("Glaros AE")).await.0.unwrap();
    assert_eq!(found[0].value.entity.names, ["ΓΛΑΡΟΣ ΑΕ", "Glaros AE"]);
}

#[tokio::test]
async fn an_empty_gleif_reply_is_kept() {
    let server = MockServer::start().await;
    let empty =
        json!({"meta": {"pagination": {"from": null, "total": 0, "lastPage": 1}}, "data": []});
    serve(&server, "/lei-records", ok(empty)).await;
    let lookups = open(&format!("gleif.url = '{}'", server.uri())).await;
    let (found, kept) = ask(&lookups, by_name("Brindle Ltd")).await;
    assert_eq!((found, kept.len()), (Ok(vec![]), 1));
}

fn vat() -> CheckVat {
    CheckVat { tax_id: "gr 000.000.001".into() }
}

/// What VIES is taken to say when it replies so, and how often it was asked.
async fn vies(status: u16, body: Value) -> (Option<VatStatus>, usize) {
    let server = MockServer::start().await;
    Mock::given(path("/check-vat-number"))
        .and(body_json(json!({"countryCode": "EL", "vatNumber": "000000001"})))
        .respond_with(ResponseTemplate::new(status).set_body_json(body))
        .mount(&server)
        .await;
    let (answer, _) = ask(&open(&format!("vies.url = '{}'", server.uri())).await, vat()).await;
    (answer.ok().map(|cited| cited.value), requests(&server).await)
}

#[tokio::test]
async fn vies_tells_valid_from_withheld_from_not_valid() {
    let valid = |holder: Option<&str>| Some(VatStatus::Valid { holder: holder.map(Into::into) });
    assert_eq!(
        vies(200, json!({"valid": true, "name": "TERN AE"})).await.0,
        valid(Some("TERN AE"))
    );
    assert_eq!(vies(200, json!({"valid": true, "name": "---"})).await.0, valid(None));
    assert_eq!(vies(200, json!({"valid": false})).await.0, Some(VatStatus::NotValid));
}

#[tokio::test]
async fn a_vies_outage_is_never_read_as_not_valid() {
    let error = |code: &str| json!({"valid": false, "errorWrappers": [{"error": code}]});
    assert_eq!(vies(200, error("MS_UNAVAILABLE")).await, (None, 3));
    assert_eq!(vies(500, error("IP_BLOCKED")).await, (None, 1));
    assert_eq!(vies(200, json!({"valid": null})).await, (None, 1));
}

fn company(number: Option<&str>) -> SearchCompaniesHouse {
    SearchCompaniesHouse { name: "Brindle Ltd".into(), company_number: number.map(Into::into) }
}

async fn companies_house(server: &MockServer) -> crate::Lookups {
    open(&format!("[companies_house]\napi_key = {KEY_SETTING}\nurl = '{}'", server.uri())).await
}

#[tokio::test]
async fn a_company_number_is_padded_and_an_unknown_one_is_an_empty_answer() {
    let server = MockServer::start().await;
    let profile = json!({"company_name": "BRINDLE LTD", "company_number": "SC000001",
        "company_status": "active", "company_status_detail": "active-proposal-to-strike-off"});
    let authorised = Mock::given(path("/company/SC000001")).and(basic_auth(KEY, ""));
    authorised.respond_with(ok(profile)).mount(&server).await;
    let lookups = companies_house(&server).await;
    let found = ask(&lookups, company(Some("sc 1"))).await.0.unwrap();
    assert_eq!(found[0].value.standing, CompanyStatus::StrikeOffProposed);
    let (unknown, kept) = ask(&lookups, company(Some("2"))).await;
    assert_eq!(unknown, Ok(vec![]));
    assert!(kept[0].query.contains("/company/00000002"));
}

#[tokio::test]
async fn a_company_search_reads_on_until_it_finds_the_name_alive() {
    let server = MockServer::start().await;
    for (start, status) in [("0", "dissolved"), ("20", "liquidation")] {
        let item =
            json!({"title": "BRINDLE LTD", "company_number": start, "company_status": status});
        let page = ok(json!({"total_results": 9000, "items": [item]}));
        Mock::given(query_param("start_index", start)).respond_with(page).mount(&server).await;
    }
    let found = ask(&companies_house(&server).await, company(None)).await.0.unwrap();
    let standings: Vec<_> = found.iter().map(|company| company.value.standing).collect();
    assert_eq!(standings, [CompanyStatus::Closed, CompanyStatus::Insolvent]);
}

#[tokio::test]
async fn each_register_copes_with_a_bad_service() {
    let table = format!("[companies_house]\napi_key = {KEY_SETTING}");
    tokio::join!(
        copes_with_a_bad_service("[gleif]", by_name("Brindle"), lei_page("ACTIVE", "ISSUED", 1)),
        copes_with_a_bad_service("[vies]", vat(), ok(json!({"valid": true}))),
        copes_with_a_bad_service(&table, company(None), ok(json!({"total_results": 0}))),
    );
}
