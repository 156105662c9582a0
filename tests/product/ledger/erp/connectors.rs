//! A month beside a connected ERP.

use std::collections::BTreeMap;

use countersign_ledger::{Rail, erp::Connection, human::Release, people::Role, suppliers::Change};
use countersign_store::cases::Stage;
use jiff::{SignedDuration, Timestamp};
use reqwest::Url;

use super::books::{Bill, MockErp, TENANT, Vendor};
use crate::{
    console::{Page, Visitor},
    inboxes::SecretFile,
    ledger::{Office, refused},
    support::{Invoice, NAME_LTD, NOT_ON_FILE, ON_FILE, Site, eventually, invoice, mail},
};

const NAME: usize = 0;
const QUILLON: usize = 1;

struct Connected {
    office: Office,
    erp: MockErp,
    admin: Visitor,
    system: &'static str,
    _secret: SecretFile,
}

impl Connected {
    /// Xero goes by PKCE, and QuickBooks by a secret.
    async fn to(system: &'static str) -> Self {
        let (erp, secret) = (MockErp::start().await, SecretFile::of("s3cret"));
        let url = erp.server.uri();
        let proof =
            if system == "xero" { String::new() } else { format!("client_secret = {secret}") };
        let site = Site::start(&format!(
            "[people]\nrequire_totp = false\ncooling_off_hours = 0\nsession_hours = 720
             [server]\npublic_url = 'http://localhost'
             [connectors.{system}]\nclient_id = 'app'\nwrite_notes = true
             api_url = '{url}'\nlogin_url = '{url}'\n{proof}"
        ))
        .await;
        {
            let mut books = erp.books();
            books.clock = site.app.store.clock().clone();
            let vendors = [(NAME_LTD, ON_FILE), ("Quillon Labs Inc.", ""), ("Tern Studio", "")];
            books.vendors =
                vendors.map(|(name, account)| Vendor { name, account, is_archived: false }).into();
            // Enough for a second page in either system.
            for number in 0..if system == "xero" { 3 } else { 1001 } {
                let number = format!("Q-{number}");
                books.bills.push(Bill {
                    vendor: QUILLON,
                    number,
                    total: 9.0,
                    paid: 9.0,
                    edited_at: Timestamp::UNIX_EPOCH,
                    ..Bill::default()
                });
            }
            books.throttles_a_later_page = true;
        }
        let admin = Visitor::person(&site, "admin", Role::Administrator).await;
        Self { office: Office::at(site).await, erp, admin, system, _secret: secret }
    }

    /// Returns the address that the ERP sends the person back to.
    async fn consent(&mut self) -> String {
        let away = self.admin.get(&format!("/connections/main/to/{}", self.system)).await;
        let page: Url = away.header("location").parse().unwrap();
        let asked: BTreeMap<_, _> = page.query_pairs().into_owned().collect();
        assert_eq!(asked["redirect_uri"], "http://localhost/connections/back");
        self.erp.books().challenge = asked.get("code_challenge").cloned().unwrap_or_default();
        format!("/connections/back?code=granted&realmId={TENANT}&state={}", asked["state"])
    }

    async fn connect(&mut self) -> Page {
        let back = self.consent().await;
        assert_eq!(self.admin.get(&back).await.status, 303);
        self.after(0).await;
        self.admin.get("/connections").await
    }

    /// Lets so many hours pass, and waits for the next reading to end.
    async fn after(&self, hours: i64) -> Connection {
        let store = &self.office.site.app.store;
        store.clock().advance(SignedDuration::from_hours(hours));
        let then = store.clock().now();
        eventually(async || {
            self.office.ada.read_erp_now(&"main".into()).await.unwrap();
            let connection = Connection::all(&mut store.read().await.unwrap()).await.unwrap().pop();
            connection.filter(|it| it.read_at >= Some(then) || it.trouble.is_some())
        })
        .await
    }
}

async fn a_month_beside(system: &'static str, edited_account: &'static str) {
    let mut connected = Connected::to(system).await;
    connected.connect().await.says("reads Harbourline").says("Last read").lacks("failed");
    let Connected { office, erp, .. } = &connected;
    assert!(!erp.books().throttles_a_later_page, "no page was throttled");
    assert_eq!(office.supplier("V1").await.other_ids.len(), 1);

    // Booked there after it came here, it is the same bill, and its signature stands.
    let ordinary = office.bill("A-100", "100.00").await;
    office.sign(&office.ada, &ordinary, "").await.unwrap();
    erp.books().enter(NAME, "A-100", 100.0);
    connected.after(24).await;
    let first = office.release(&[&ordinary]).await.unwrap();

    // Paid there between the last reading and the release, behind an access token that has expired.
    let paid_there = office.bill("B-2750", "275.00").await;
    let bill = erp.books().enter(NAME, "B-2750", 275.0);
    office.sign(&office.ada, &paid_there, "").await.unwrap();
    connected.after(24).await;
    connected.after(1).await;
    erp.books().pay(bill, 275.0);
    erp.books().is_access_expired = true;
    refused(office.release(&[&paid_there]).await, "shows invoice B-2750 of 2026-03-16 as paid");

    // Paid in part there, and then voided and entered anew.
    let in_part = office.bill("C-39", "390.00").await;
    let bill = erp.books().enter(NAME, "C-39", 390.0);
    erp.books().pay(bill, 90.0);
    connected.after(24).await;
    refused(office.sign(&office.ada, &in_part, "Owed").await, "paid in part, with EUR 300");
    erp.books().delete(bill);
    connected.after(24).await;
    let second = office.pay(&in_part, "").await;

    erp.books().orders.push((NAME, "PO-4400", 500.0));
    connected.after(24).await;
    let over = office.bill_under("PO-4400", "D-7", "640.00").await;
    assert_eq!(office.open_holds(&over).await, ["order_exceeded"]);

    // An insider edits the account, and an invoice to that account follows.
    erp.books().vendors[NAME].account = edited_account;
    connected.after(24).await;
    connected.after(24).await;
    let [change] = Change::open(&mut office.site.app.store.read().await.unwrap(), None)
        .await
        .unwrap()
        .try_into()
        .unwrap();
    assert!(change.cautions[0].contains("entered in the ERP"), "{change:?}");
    assert_eq!(office.site.logged("account.changed_in_erp").await.len(), 1);
    let diverted = office.receive_from_name(&invoice("E-81", NOT_ON_FILE).total("810.00")).await;
    refused(office.sign(&office.ada, &diverted, "Owed").await, "not verified");

    let to_quillon = Invoice::of("Quillon Labs Inc.").number("F-5").total("9.50");
    let archived = office.receive(mail("ar@quillon.example", &to_quillon)).await;
    office.sign(&office.ada, &archived, "Owed").await.unwrap();
    erp.books().vendors[QUILLON].is_archived = true;
    assert_eq!(connected.after(24 * 20).await.trouble, None);
    assert_eq!(office.site.review(&archived).await.stage(), Stage::Open);
    refused(office.release(&[&archived]).await, "blocked");

    assert_eq!(office.released().await, ["EUR 100.00", "EUR 390.00"]);
    for run in [first, second] {
        assert!(office.bank_file(&run).await.contains(ON_FILE));
    }
    let notes = erp.books().notes.clone();
    let link = format!("http://localhost/cases/{ordinary}");
    let mut on_first: Vec<_> =
        notes.values().filter_map(|(_, text)| text.strip_suffix(&link)).collect();
    on_first.sort();
    assert_eq!(
        on_first,
        [
            "Countersign: this invoice has been paid. Do not pay it again. ",
            "Countersign: this invoice is clear. "
        ]
    );
}

#[tokio::test]
async fn a_month_beside_xero_pays_nothing_twice_and_no_unverified_account() {
    a_month_beside("xero", NOT_ON_FILE).await;
}

#[tokio::test]
async fn a_month_beside_quickbooks_pays_nothing_twice_and_no_unverified_account() {
    a_month_beside("quickbooks", "062-000 12345678").await;
}

#[tokio::test]
async fn an_erp_that_cuts_us_off_stops_releases_after_a_day_until_it_is_connected_again() {
    let mut connected = Connected::to("xero").await;
    connected.connect().await;
    let case = connected.office.bill("A-100", "100.00").await;
    connected.office.sign(&connected.office.ada, &case, "").await.unwrap();
    connected.erp.books().is_revoked = true;
    refused(connected.office.release(&[&case]).await, "Xero could not be read just now");
    let urgent = connected.office.bill("B-27", "270.00").await;
    connected.office.sign(&connected.office.ada, &urgent, "").await.unwrap();
    let having_looked = Release { checked_erp: true, ..Release::by(Rail::Pain001) };
    connected.office.ada.release(&[(&urgent).into()], &having_looked).await.unwrap();
    assert_eq!(connected.office.site.logged("run.without_erp").await.len(), 1);

    assert!(connected.after(25).await.is_cut_off);
    refused(connected.office.release(&[&case]).await, "Xero has not been read in the last day");
    connected.admin.get("/connections").await.says("must connect it again");
    assert_eq!(connected.office.site.logged("erp.cut_off").await.len(), 1);

    connected.connect().await.lacks("must connect it again");
    connected.office.release(&[&case]).await.unwrap();
}

#[tokio::test]
async fn only_the_session_that_set_out_can_come_back_and_no_token_is_stored_in_the_clear() {
    let mut connected = Connected::to("xero").await;
    let back = connected.consent().await;
    let site = &connected.office.site;
    assert_eq!(
        Visitor::person(site, "eve", Role::Administrator).await.get(&back).await.status,
        403
    );
    let mut approver = Visitor::person(site, "cy", Role::Approver).await;
    assert_eq!(approver.get("/connections/main/to/xero").await.status, 403);

    connected.connect().await;
    let stored = serde_json::to_string(&connected.after(0).await).unwrap();
    assert!(!stored.contains("refresh-") && !stored.contains(&hex::encode("refresh-")), "{stored}");
}
