//! The audit of a supplier file that was taken on trust.

use countersign_ledger::people::Role;
use countersign_store::clock::Clock;
use jiff::ToSpan;

use crate::{
    console::Visitor,
    support::{Shell, Site},
};

const FILE: &str = "\
vendor_id,name,phone,country,tax_id,iban,account_holder
A,Alder Ltd,+31 20 555 0101,NL,,NL61ZZZZ0000004321,
A2,ALDER Limited,+31 20 555 0101,NL,,,
B,Birch BV,+31 20 555 0102,NL,,NL61ZZZZ0000004321,
C,Cedar BV,,NL,,NL62ZZZZ0000004321,
D,Damson BV,+31 20 555 0104,NL,,DE73999999990000001234,
E,Elm BV,+31 20 555 0105,NL,,NL76ZZZZ0718263540,Weir Receivables AG
F,Fir BV,+31 20 555 0106,NL,,NL76ZZZZ0718263540,Weir Receivables AG
K,Kestwick Metals LLC,+7 495 555 0107,RU,7700000001,,
";
const SANCTIONS: &str = "7,\"KESTWICK METALS LLC\",-0- ,\"SDGT\",-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,\
    \"Tax ID No. 7700000001 (Russia).\"\r\n";

#[tokio::test]
async fn each_concern_is_found_and_a_factors_clients_are_left_alone() {
    let shell = Shell::new("[lookups.sanctions]\nofac.files = ['sdn.csv']").await;
    let days_ago = |days: i32| Clock::default().today() - days.days();
    let bills = [
        ("A", "R-100", 30),
        ("A2", "R-100", 30),
        ("B", "B-7", 40),
        ("B", "b 007", 35),
        ("C", "C-1", 20),
        ("D", "D-1", 900),
        ("E", "R-100", 30),
        ("F", "R-100", 30),
    ];
    let rows =
        bills.map(|(id, number, age)| format!("{id},{number},{},EUR,100.00\n", days_ago(age)));
    shell.write(
        "paid.csv",
        format!("vendor_id,invoice_number,issue_date,currency,total\n{}", rows.concat()),
    );
    shell.write("file.csv", FILE);
    shell.write("sdn.csv", SANCTIONS);
    assert!(shell.run("vendors import --data d file.csv").ok().out.contains("vendors audit"));
    shell.run("history import --data d paid.csv").ok();

    let audit = shell.run("vendors audit --data d --json").ok().json_lines().remove(0);
    let findings = audit["findings"].as_array().unwrap().iter();
    let findings =
        findings.map(|it| format!("{} {}", it["concern"], it["suppliers"]).replace('"', ""));
    let expected = [
        "sanctions [K]",
        "paid_twice [B]",
        "paid_twice [A,A2]",
        "duplicate [A,A2]",
        "shared_account [A,B]",
        "check_digits [C]",
        "bank_abroad [D]",
        "no_phone [C]",
        "dormant [D]",
    ];
    assert_eq!(Vec::from_iter(findings), expected);
    let report = shell.run("vendors audit --data d").ok().out;
    assert!(report.contains("B: Birch BV was paid EUR 100.00 for B-7"), "{report}");
}

#[tokio::test]
async fn the_page_links_to_each_supplier_and_says_what_was_not_checked() {
    let site = Site::start("").await;
    site.import("vendor_id,name\nV1,Name Tools Ltd\nV9,NAME TOOLS Limited\n").await;
    let mut clerk = Visitor::person(&site, "cy", Role::Reviewer).await;
    let page = clerk.get("/supplier-audit").await;
    page.says("may be one company").says("href=\"/suppliers/V9\"");
    page.says("no sanctions look-up is configured").says("no paid history is imported");
}
