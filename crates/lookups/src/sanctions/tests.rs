use std::{
    fs::{self, File},
    path::Path,
    time::{Duration, SystemTime},
};

use countersign_domain::tools::registries::Entity;
use tempfile::tempdir;
use wiremock::{MockServer, ResponseTemplate};

use super::*;
use crate::{Lookups, testing::*};

const SDN: &str = "7,\"KESTWICK METALS LLC\",-0- ,\"SDGT] [IFSR\",-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,\
    \"Tax ID No. 7700000001 (Russia); a.k.a. 'KWM'.\"\r\n\
    8,\"VOSKARIN, Pell\",\"individual\",\"SDGT\",-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- \r\n\u{1a}";
const ALT: &str = "7,1,\"aka\",\"KESTWICK ALLOYS LLC\",-0- \r\n\u{1a}";
const ADD: &str = "7,1,\"4 Quay Road\",\"Dubai\",\"United Arab Emirates\",-0- \r\n\u{1a}";
const UK_LIST: &str = "\u{feff}Report Date: 13-Feb-2026\n\
    Unique ID,Name 6,Name 1,Name type,Designation Type,Regime Name,Address Country\n\
    X1,KESTWICK ALLOYS LLC,,Alias,Entity,Cyber,\n\
    X1,KESTWICK METALS LLC,,Primary Name,Entity,Cyber,Russia\n\
    X2,VOSKARIN,Pell,Primary name,Individual,Cyber,\n";
const EU_XML: &str = r#"<export xmlns="urn:list"><sanctionEntity logicalId="5">
    <regulation programme="BLR"/><nameAlias wholeName="Kestwick Metals LLC" strong="true"/>
    <nameAlias wholeName="KWM" strong="false"/><address city="Minsk" countryIso2Code="BY"/>
    <address countryIso2Code="00"/></sanctionEntity></export>"#;
const EU_CSV: &str = "\u{feff}Entity_LogicalId;NameAlias_WholeName;Address_CountryIso2Code\n\
    5;Kestwick \"Metals\" LLC;\n5;;BY\n";

fn named(name: &str) -> ScreenSanctions {
    ScreenSanctions { name: name.into(), other_names: vec![], numbers: vec![] }
}

async fn screen(lookups: &Lookups, name: &str) -> Result<Screening, ToolError> {
    ask(lookups, named(name)).await.0
}

async fn only_match(lookups: &Lookups, name: &str) -> Listing {
    let mut candidates = screen(lookups, name).await.unwrap().candidates;
    assert_eq!(candidates.len(), 1, "{name}");
    candidates.remove(0).value
}

fn from_files(folder: &Path, list: &str, contents: &[&str]) -> String {
    let write = |(number, content): (usize, &&str)| {
        let path = folder.join(number.to_string());
        fs::write(&path, content).unwrap();
        path
    };
    let paths: Vec<_> = contents.iter().enumerate().map(write).collect();
    format!("sanctions.{list}.files = {paths:?}")
}

fn backdate(path: &Path, days: u64) {
    let then = SystemTime::now() - Duration::from_hours(24 * days);
    File::options().write(true).open(path).unwrap().set_modified(then).unwrap();
}

#[tokio::test]
async fn ofacs_files_are_joined_in_any_order() {
    let folder = tempdir().unwrap();
    let lookups = open(&from_files(folder.path(), "ofac", &[ALT, ADD, SDN])).await;
    let listing = only_match(&lookups, "Kestwick Alloys, L.L.C.").await;
    let kestwick = Entity {
        names: vec!["KESTWICK METALS LLC".into(), "KESTWICK ALLOYS LLC".into()],
        loose_names: vec!["KWM".into()],
        countries: vec!["AE".into()],
        company_number: None,
        other_numbers: vec!["7700000001".into()],
        addresses: vec!["4 Quay Road, Dubai".into()],
    };
    assert_eq!((listing.programme.as_deref(), listing.entity), (Some("SDGT, IFSR"), kestwick));
    assert_eq!(only_match(&lookups, "Pell Voskarin").await.id, "8");

    let renamed = ScreenSanctions { numbers: vec!["77 0000 0001".into()], ..named("New Dawn LLC") };
    assert_eq!(ask(&lookups, renamed).await.0.unwrap().candidates[0].value.id, "7");
}

/// A row of `sdn.csv` or `CONS_PRIM.CSV`.
fn entry(id: u32, name: &str, kind: &str, remarks: &str) -> String {
    format!("{id},\"{name}\",{kind},\"SDGT\",{}\"{remarks}\"\r\n", "-0- ,".repeat(7))
}

#[tokio::test]
async fn an_alias_is_read_as_its_entry_is_a_person_a_company_or_a_ship() {
    let entries = entry(1, "VOSKARIN, Pell", "individual", "a.k.a. 'ORMUND, Tave'.")
        + &entry(2, "KESTWICK METALS LLC", "-0- ", "")
        + &entry(3, "GREY TERN", "vessel", "");
    let aliases = "1,1,aka,\"TALLOWEND, Pell Orrin\",-0- \r\n1,2,fka,\"DRUMMEL, Pell\",-0- \r\n\
        2,3,aka,\"KESTWICK CO., LTD\",-0- \r\n3,4,aka,BRINDLE,-0- \r\n";
    let folder = tempdir().unwrap();
    let lookups = open(&from_files(folder.path(), "ofac", &[aliases, &entries])).await;
    for name in ["Pell Orrin Tallowend", "Pell Drummel", "Tave Ormund", "Voskarin, Pell"] {
        assert_eq!(only_match(&lookups, name).await.entity.name(), "Pell VOSKARIN");
    }
    let company = only_match(&lookups, "Kestwick Metals").await.entity;
    assert_eq!(company.names, ["KESTWICK METALS LLC", "KESTWICK CO., LTD"]);
    let ship = screen(&lookups, "Brindle").await.unwrap().candidates;
    assert!(ship.iter().all(|ship| ship.value.entity.names.is_empty()), "{ship:?}");
}

#[tokio::test]
async fn the_non_sdn_list_is_downloaded_and_each_kind_of_company_number_is_read() {
    let remarks = "Organization Established Date 21 Jan 1994; Passport 7000009 (Russia); \
        Unified Social Credit Code (USCC) 91000000MA0000001X (China); \
        UK Company Number 00000002 (United Kingdom); alt. C.R. No. 7000003 (Hong Kong); \
        Enterprise Number 0700 000 004 (Belgium) issued 2001; NIT # 700000005-1 (Colombia); \
        Legal Entity Number 7000000EXAMPLE000006.";
    let server = MockServer::start().await;
    let primary = entry(7, "KESTWICK METALS LLC", "-0- ", remarks);
    for (part, content) in [("PRIM", primary.as_str()), ("ALT", ALT), ("ADD", ADD)] {
        serve(&server, &format!("/CONS_{part}.CSV"), text(content)).await;
    }
    let table = format!("[sanctions.ofac_non_sdn]\nurl = '{}'\nmin_entries = 1", server.uri());
    let listing = only_match(&open(&table).await, "Kestwick Alloys LLC").await;
    let numbers =
        "91000000MA0000001X; 00000002; 7000003; 0700 000 004; 700000005-1; 7000000EXAMPLE000006";
    assert_eq!(listing.entity.other_numbers.join("; "), numbers);
    assert_eq!(listing.list, "OFAC non-SDN list");
}

#[tokio::test]
async fn the_rows_of_a_uk_or_eu_entry_are_gathered() {
    for (list, content, country) in
        [("uk", UK_LIST, "RU"), ("eu", EU_XML, "BY"), ("eu", EU_CSV, "BY")]
    {
        let folder = tempdir().unwrap();
        let lookups = open(&from_files(folder.path(), list, &[content])).await;
        let entity = only_match(&lookups, "Kestwick Metals").await.entity;
        assert!(entity.name().to_lowercase().contains("metals"), "{entity:?}");
        assert_eq!(entity.countries, [country]);
    }
}

#[tokio::test]
async fn no_match_is_kept_with_the_lists_hash() {
    let folder = tempdir().unwrap();
    let lookups = open(&from_files(folder.path(), "uk", &[UK_LIST])).await;
    let (screening, kept) = ask(&lookups, named("Brindle")).await;
    assert_eq!(screening, Ok(Screening::default()));
    let hash = crate::service::evidence("", "", UK_LIST.as_bytes(), "").sha256;
    assert_eq!((kept[0].reply.as_str(), &kept[0].sha256), ("[]", &hash));
}

#[tokio::test]
async fn a_file_that_is_not_the_list_stops_the_start() {
    let open_quote = UK_LIST.replace("X1,KESTWICK ALLOYS", "X1,\"KESTWICK ALLOYS");
    let wrong = [
        ("ofac", UK_LIST),
        ("ofac", ""),
        ("uk", SDN),
        ("uk", &open_quote),
        ("eu", &EU_XML[..90]),
        ("eu", "<html/>"),
    ];
    for (list, content) in wrong {
        let folder = tempdir().unwrap();
        let config = toml::from_str(&from_files(folder.path(), list, &[content])).unwrap();
        let error = Lookups::open(&config).await.err().unwrap().to_string();
        assert!(error.starts_with(&format!("lookups.sanctions.{list}: ")), "{error}");
    }
}

#[tokio::test]
async fn a_replaced_file_is_read_again_unless_it_is_broken() {
    let folder = tempdir().unwrap();
    let lookups = open(&from_files(folder.path(), "uk", &[UK_LIST])).await;
    for (days, content) in [(2, UK_LIST.replace("VOSKARIN", "TALLOWEND").as_str()), (1, "broken")] {
        from_files(folder.path(), "uk", &[content]);
        backdate(&folder.path().join("0"), days);
        lookups.sanctions.as_ref().unwrap().keepers[0].refresh().await;
        assert_eq!(only_match(&lookups, "Pell Tallowend").await.id, "X2");
    }
}

fn text(body: &str) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_string(body)
}

fn bad_downloads() -> [ResponseTemplate; 5] {
    [
        ResponseTemplate::new(403),
        ResponseTemplate::new(429).insert_header("retry-after", "600"),
        text("<html>Back soon</html>"),
        text(UK_LIST.split("X2").next().unwrap()),
        text(UK_LIST).set_delay(Duration::from_mins(1)),
    ]
}

async fn downloading(
    response: ResponseTemplate,
    keep_in: &Path,
    timeout_ms: u32,
) -> (MockServer, Lookups) {
    let server = MockServer::builder().start().await;
    serve(&server, "/", response).await;
    let list =
        format!("url = '{}', min_entries = 2, limits.timeout_ms = {timeout_ms}", server.uri());
    (server, open(&format!("[sanctions]\nkeep_in = {keep_in:?}\nuk = {{ {list} }}")).await)
}

#[tokio::test]
async fn a_failed_download_is_never_no_match() {
    for response in bad_downloads() {
        let (_server, lookups) = downloading(response, tempdir().unwrap().path(), 200).await;
        let error = screen(&lookups, "Kestwick Metals LLC").await.unwrap_err();
        assert!(error.to_string().starts_with("the UK sanctions list is not loaded"), "{error}");
    }
}

#[tokio::test]
async fn the_last_good_copy_outlives_a_restart_and_a_failed_download() {
    let folder = tempdir().unwrap();
    downloading(text(UK_LIST), folder.path(), 60_000).await;
    let (server, lookups) = downloading(text(UK_LIST), folder.path(), 60_000).await;
    assert_eq!(only_match(&lookups, "Pell Voskarin").await.id, "X2");
    assert_eq!(requests(&server).await, 0);

    backdate(&folder.path().join("uk-list"), 8);
    for response in bad_downloads() {
        let (_server, lookups) = downloading(response, folder.path(), 200).await;
        let screening = screen(&lookups, "Pell Voskarin").await.unwrap();
        assert_eq!(screening.candidates.len(), 1);
        assert!(screening.gaps[0].contains("dates from"));
    }
}

#[tokio::test]
async fn one_missing_list_is_a_gap_beside_the_others() {
    let server = MockServer::start().await;
    for (part, content) in [("sdn", SDN), ("alt", ALT), ("add", ADD)] {
        serve(&server, &format!("/{part}.csv"), text(content)).await;
    }
    let url = server.uri();
    let lookups = open(&format!(
        "[sanctions]\nofac = {{ url = '{url}', min_entries = 1 }}\neu.url = '{url}'"
    ))
    .await;
    let screening = screen(&lookups, "Kestwick Alloys LLC").await.unwrap();
    assert_eq!(screening.candidates.len(), 1);
    assert_eq!(
        screening.gaps,
        ["the EU sanctions list is not loaded: its publisher answered with HTTP 404"]
    );
}
