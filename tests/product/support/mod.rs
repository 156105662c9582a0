//! A company with three suppliers, and ways to run Countersign for it.

mod shell;
mod site;

pub(crate) use countersign_corpus::builder::{Invoice, Mail};
use countersign_ledger::{human::CallbackReport, suppliers::CallbackOutcome};

pub(crate) use self::{
    shell::{Ran, Shell},
    site::Site,
};

pub(crate) const PASSWORD: &str = "correct horse battery";

pub(crate) const NAME_LTD: &str = "Name Tools Ltd";
pub(crate) const NAME_SENDER: &str = "accounts@name.com";
pub(crate) const NAME_PHONE: &str = "+44 113 496 0001";
pub(crate) const ON_FILE: &str = "NL61ZZZZ0000004321";
pub(crate) const NOT_ON_FILE: &str = "DE73999999990000001234";

pub(crate) const VENDORS: &str = "\
vendor_id,name,website,email,phone,country,iban,routing_number,account_number,paypal
V1,Name Tools Ltd,name.com,accounts@name.com,+44 113 496 0001,NL,NL61ZZZZ0000004321,,,
V2,Quillon Labs Inc.,quillon.example,ar@quillon.example,+1 937 555 0102,US,,123456780,9481056132,
V3,Tern Studio,tern.example,ar@tern.example,+1 937 555 0103,US,,,,pay@tern.example
";

/// Tests add tables to this, and so cannot repeat these two.
const CONFIG: &str = r#"
[organisation]
name = "Harbourline Foods Ltd"
domains = ["harbourlinefoods.example"]
accounts = ["DE89370400440532013000"]

[payments.pain001]
name = "Harbourline Foods Ltd"
account = "DE89370400440532013000"
"#;

/// An invoice for EUR 1,250.00 from Name Tools, payable to this account.
pub(crate) fn invoice(number: &str, account: &str) -> Invoice {
    Invoice::of(NAME_LTD).number(number).account(account)
}

pub(crate) fn mail(sender: &str, invoice: &Invoice) -> Vec<u8> {
    Mail::sent_by(sender).invoice(invoice).bytes()
}

/// From the supplier's own address, to its account on file.
pub(crate) fn honest_mail(number: &str) -> Vec<u8> {
    mail(NAME_SENDER, &invoice(number, ON_FILE))
}

/// The supplier, called on this number, said yes.
pub(crate) fn confirmed_on(number: &str) -> CallbackReport {
    CallbackReport {
        number: number.into(),
        number_source: String::new(),
        answered_by: "Their credit controller".into(),
        outcome: CallbackOutcome::Confirmed,
        accounts: Vec::new(),
        holder: String::new(),
        replaces: None,
        note: String::new(),
    }
}

/// The configuration with these tables added, and a new database if the tests run on PostgreSQL.
async fn configuration(tables: &str) -> String {
    let database = new_database().await.map(|url| format!("[database]\nurl = {url:?}\n"));
    format!("{CONFIG}\n{}\n{tables}", database.unwrap_or_default())
}

/// The URL of an empty database, if a PostgreSQL server is named.
pub(crate) async fn new_database() -> Option<String> {
    use sqlx::{AssertSqlSafe, Connection, PgConnection};
    let server = std::env::var("COUNTERSIGN_TEST_POSTGRES").ok()?;
    let name = format!("test_{:016x}", fastrand::u64(..));
    let mut connection = PgConnection::connect(&format!("{server}/postgres")).await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}")))
        .execute(&mut connection)
        .await
        .unwrap();
    Some(format!("{server}/{name}"))
}

/// Asks again until there is an answer. The limit only keeps a failing test from hanging.
pub(crate) async fn eventually<T>(mut ask: impl AsyncFnMut() -> Option<T>) -> T {
    for _ in 0..3000 {
        if let Some(answer) = ask().await {
            return answer;
        }
        tokio::time::sleep(std::time::Duration::from_millis(40)).await;
    }
    panic!("it never happened");
}
