//! One harmless question to each service that is on, for an operator who is setting it up.

use countersign_domain::{
    record::Receipts,
    token::ToolError,
    tools::{
        domains::Registration,
        registries::{CheckVat, Company, SearchCompaniesHouse, SearchGleif, VatStatus},
    },
};

use crate::{
    Config, Lookups, SetupError, dns::Presence, domain::Domain, sanctions, shared::Shared,
    sweep::namecom::NameCom,
};

/// Reserved for examples, and registered since 1995. No question names a supplier.
const DOMAIN: &str = "example.com";
const LEI_HOLDER: &str = "Global Legal Entity Identifier Foundation";
const UNASSIGNED_VAT_NUMBER: &str = "DE000000000";
const COMPANY_NUMBER: &str = "00000006";

/// A table under `[lookups]`, and what its service answered or why it did not.
pub type Probed = (String, Result<String, ToolError>);

/// Nothing is answered from a cache, and nothing is kept.
pub async fn probe(config: &Config) -> Result<Vec<Probed>, SetupError> {
    let afresh = Config { keep_in: None, sanctions: None, ..config.clone() };
    let (lookups, shared) = (Lookups::open(&afresh).await?, Shared::default());
    let receipts = &mut Receipts::default();
    let domain = Domain::of(DOMAIN).map_err(|why| SetupError::new("rdap", why))?;
    let mut probed = Vec::new();
    let mut note = |table: &str, outcome| probed.push((table.to_owned(), outcome));

    if let Some(rdap) = &lookups.rdap {
        let found = rdap.registration(&domain, receipts).await;
        note("rdap", found.and_then(|found| registered(found.value)));
    }
    if let Some(dns) = &lookups.dns {
        let found = dns.presence(&domain, receipts).await;
        note("dns", found.and_then(|found| present(found.value)));
    }
    if let Some(table) = &config.namecom {
        let offers = NameCom::new(table, &shared)?.check(&[domain], receipts).await;
        note("namecom", offers.map(|_| format!("it took our token, and answered for {DOMAIN}")));
    }
    if let Some(gleif) = &lookups.gleif {
        let request = SearchGleif { name: LEI_HOLDER.into(), country: Some("CH".into()) };
        let found = gleif.search(&request, receipts).await;
        note("gleif", found.and_then(|found| named(LEI_HOLDER, found.first().map(|it| &it.value))));
    }
    if let Some(vies) = &lookups.vies {
        let status = vies.check(&CheckVat { tax_id: UNASSIGNED_VAT_NUMBER.into() }, receipts).await;
        let in_words = |status| if status == VatStatus::NotValid { "not valid" } else { "valid" };
        let answer = |status| format!("the made-up {UNASSIGNED_VAT_NUMBER} is {status}");
        note("vies", status.map(|status| answer(in_words(status.value))));
    }
    if let Some(register) = &lookups.companies_house {
        let company_number = Some(COMPANY_NUMBER.into());
        let request = SearchCompaniesHouse { name: String::new(), company_number };
        let found = register.search(&request, receipts).await;
        let answer =
            found.and_then(|found| named(COMPANY_NUMBER, found.first().map(|it| &it.value)));
        note("companies_house", answer);
    }
    if let Some(serpapi) = &lookups.serpapi {
        let left = serpapi.searches_left().await;
        note("serpapi", left.map(|left| format!("the account has {left} searches left")));
    }
    if let Some(table) = &config.sanctions {
        for (list, entries) in sanctions::count_entries(table, &shared).await? {
            let answer = entries.map(|entries| format!("the list has {entries} entries"));
            note(&format!("sanctions.{list}"), answer.map_err(ToolError::Unavailable));
        }
    }
    Ok(probed)
}

/// A server that denies this domain would make every honest sender look made up.
fn registered(found: Registration) -> Result<String, ToolError> {
    match found {
        Registration::Registered { since: Some(day) } => Ok(format!("{DOMAIN} dates from {day}")),
        Registration::Registered { since: None } => Ok(format!("{DOMAIN} is registered")),
        Registration::NotRegistered => Err(denied("RDAP", "url")),
    }
}

fn present(found: Presence) -> Result<String, ToolError> {
    match found {
        Presence::Present { .. } => Ok(format!("{DOMAIN} exists")),
        Presence::Absent => Err(denied("DNS", "name_server")),
    }
}

fn denied(service: &str, setting: &str) -> ToolError {
    ToolError::Unavailable(format!("{service} says that there is no {DOMAIN}: check `{setting}`"))
}

/// What is asked for is on the register, so a service that lacks it is not the register.
fn named(asked: &str, found: Option<&Company>) -> Result<String, ToolError> {
    let lacking = || ToolError::Unavailable(format!("it has no entry for {asked}: check `url`"));
    found.map(|it| format!("it knows {} as {}", it.entity.name(), it.id)).ok_or_else(lacking)
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use wiremock::{MockServer, ResponseTemplate};

    use super::*;
    use crate::testing::*;

    #[tokio::test]
    async fn each_service_is_asked_once_and_its_answer_or_failure_is_told() {
        let (server, folder) = (MockServer::start().await, tempfile::tempdir().unwrap());
        let event = json!({"eventAction": "registration", "eventDate": "1995-08-14T04:00:00Z"});
        let list = "Unique ID,Name 6,Name 1,Name type\nX1,KESTWICK LLC,,Primary Name\n";
        for (at, response) in [
            ("/domain/example.com", ok(json!({"events": [event]}))),
            ("/core/v1/domains:checkAvailability", ok(json!({"results": []}))),
            ("/lei-records", ok(json!({"data": []}))),
            ("/check-vat-number", ok(json!({"valid": false}))),
            ("/company/00000006", ResponseTemplate::new(401)),
            ("/account.json", ok(json!({"api_key": KEY, "total_searches_left": 212}))),
            ("/uk.csv", ResponseTemplate::new(200).set_body_string(list)),
        ] {
            serve(&server, at, response).await;
        }
        let url = server.uri();
        let config = format!(
            "keep_in = {:?}\nsweep = {{}}\nrdap.url = '{url}'\ngleif.url = '{url}'
             vies.url = '{url}'\nnamecom = {{ url = '{url}', username = 'us', token = {KEY_SETTING} }}
             companies_house = {{ url = '{url}', api_key = {KEY_SETTING} }}
             serpapi = {{ url = '{url}', api_key = {KEY_SETTING} }}
             sanctions.uk = {{ url = '{url}/uk.csv', min_entries = 1 }}",
            folder.path()
        );
        let probed = probe(&toml::from_str(&config).unwrap()).await.unwrap();
        let told = probed.iter().map(|(table, outcome)| match outcome {
            Ok(answer) => format!("{table}: {answer}"),
            Err(why) => format!("{table} failed: {why}"),
        });
        let expected = [
            "rdap: example.com dates from 1995-08-14",
            "namecom: it took our token, and answered for example.com",
            "gleif failed: it has no entry for Global Legal Entity Identifier Foundation: check `url`",
            "vies: the made-up DE000000000 is not valid",
            "companies_house failed: Companies House refused access: it answered with HTTP 401",
            "serpapi: the account has 212 searches left",
            "sanctions.uk: the list has 1 entries",
        ];
        assert_eq!(told.collect::<Vec<_>>(), expected);
        assert_eq!(requests(&server).await, expected.len());
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
