//! The formats that `check-run` reads, on the command line and in the console.

use countersign_ledger::people::Role;

use crate::{
    console::Visitor,
    support::{ON_FILE, Ran, Shell, Site},
};

const COMPANIES: &str = "[[companies]]\nid = 'abroad'\nname = 'Harbourline Abroad Ltd'\n\
    accounts = ['uk:990011:10203040', 'aba:987654320:600700']";
const VENDORS: &str = "vendor_id,name,sort_code,routing_number,account_number\n\
    V1,Marl & Finch Joinery Ltd,990022,,55667788\nV2,Quillon Labs Inc.,,123456780,9481056132";
const HISTORY: &str = "vendor_id,invoice_number,issue_date,currency,total,status\n\
    V1,MF-301,2026-03-01,GBP,412.50,unpaid\nV2,Q-77,2026-03-01,USD,98.00,unpaid";

async fn shell() -> Shell {
    let shell = Shell::new(COMPANIES).await;
    shell.write("vendors.csv", VENDORS);
    shell.write("history.csv", HISTORY);
    shell.run("vendors import vendors.csv --data store").ok();
    shell.run("history import history.csv --data store").ok();
    shell
}

fn check(shell: &Shell, file: &str, flags: &str) -> Ran {
    shell.write("run.txt", file);
    shell.run(&format!("check-run run.txt --data store {flags}"))
}

#[track_caller]
fn fails(ran: &Ran, because: &str) {
    assert!(ran.code == Some(1) && ran.out.contains(because), "{ran:#?}");
}

#[tokio::test]
async fn bacs_files_are_read_with_and_without_labels_or_headers() {
    let shell = shell().await;
    let record = |to: &str, code: &str, told: &str, name: &str| {
        format!("{to}0{code}99001110203040    00000041250{:<18}{told:<18}{name:<18}", "HARBOURLINE")
    };
    let payment = record("99002255667788", "99", "MF-301", "MARL + FINCH JOINE");
    let contra = record("99001110203040", "17", "CONTRA", "HARBOURLINE");
    let trailer = format!("UTL1{0:013}{0:013}{1:07}{1:07}", 41250, 1);
    let whole = format!(
        "VOL1000007\r\nHDR1A\r\nUHL1 26100\r\n{payment}\r\n{contra}\r\nEOF1A\r\n{trailer}\r\n"
    );

    for file in [&whole, &payment] {
        let out = check(&shell, file, "").ok().out;
        assert!(
            out.starts_with("PASS") && out.contains("MF-301") && out.contains("run.txt"),
            "{out}"
        );
    }
    fails(
        &check(&shell, &format!("{whole}{payment}"), "--accounts-only"),
        "after its last trailer",
    );
    let raised = whole.replace("00000041250HARB", "00000091250HARB");
    fails(&check(&shell, &raised, "--accounts-only"), "given as 412.50, but comes to 912.50");
    let from_another = whole.replace("99001110203040", "99001100000001");
    fails(&check(&shell, &from_another, ""), "is a debit of 412.50 GBP");

    let headerless = "990022,55667788,Marl and Finch,412.50,MF-301,99";
    check(&shell, headerless, "").fails_with("each column's number");
    let columns =
        "--map sort_code=1 --map account_number=2 --map payee=3 --map amount=4 --map reference=5";
    assert!(check(&shell, headerless, columns).ok().out.starts_with("PASS row 1: Marl and Finch"));
}

/// One credit of USD 98.00, and the debit that pays for it.
fn balanced(class: &str, names: &str, debited: &str) -> String {
    let totals = format!("{:010}{1:012}{1:012}", 12_345_678 + 98_765_432, 9800);
    [
        format!("101{:31}094", ""),
        format!("5200{:46}{class}{:26}987654320000001", "", ""),
        format!("622123456780{:<17}0000009800{names}", "9481056132"),
        format!("627987654320{debited:<17}0000009800{:15}OFFSET", ""),
        format!("8200000002{totals}"),
        format!("900000100000100000002{totals}"),
    ]
    .join("\n")
}

#[tokio::test]
async fn a_nacha_offset_passes_if_it_is_ours_and_a_cie_entry_has_its_name_first() {
    let shell = shell().await;
    let (ccd, cie) = (format!("{:<15}QUILLON LABS", "Q-77"), format!("{:<15}Q-77", "QUILLON LABS"));
    for file in [balanced("CCD", &ccd, "600700"), balanced("CIE", &cie, "600700")] {
        let report = check(&shell, &file, "--json").ok().json_lines().remove(0);
        assert_eq!(report["lines"][0]["payee"], "QUILLON LABS");
        assert_eq!(report["lines"][0]["invoices"][0], "Q-77");
    }
    fails(&check(&shell, &balanced("CCD", &ccd, "111222"), ""), "is a debit of 98.00 USD");
}

#[tokio::test]
async fn a_report_names_its_file_and_is_logged_and_a_damaged_file_leaves_none_behind() {
    let site = Site::start("").await;
    let mut vic = Visitor::person(&site, "vic", Role::Viewer).await;
    let file = format!("Name Tools;{ON_FILE};12,50");
    let form: [(&str, &[u8]); 5] = [
        ("file", file.as_bytes()),
        ("accounts_only", b"on"),
        ("map_payee", b"1"),
        ("map_iban", b"2"),
        ("map_amount", b"3"),
    ];
    let page = vic.upload("/check-run", &form).await;
    page.says("upload.dat").says("Every line passes").says("Only the accounts were checked");
    let [entry] = site.logged("run.checked").await.try_into().unwrap();
    assert!(entry.actor == "user:vic" && entry.detail.get().contains("upload.dat"));

    vic.upload("/check-run", &form[..1]).await.says("Name its columns below").lacks("--map");
    let page = vic.upload("/check-run", &[("file", b"<Document>")]).await;
    assert_eq!(page.says("upload.dat cannot be read").lacks("Every line passes").status, 400);
}
