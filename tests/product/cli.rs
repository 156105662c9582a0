//! The commands, through the real binary.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::{Value, json};

use crate::support::{
    Mail, NAME_SENDER, NOT_ON_FILE, ON_FILE, Shell, VENDORS, honest_mail, invoice, mail,
};

async fn shell_with_mail() -> Shell {
    let shell = Shell::new("").await;
    shell.write("honest.eml", honest_mail("INV-1"));
    shell.write(
        "fraud.eml",
        mail("accounts@narne.com", &invoice("INV-2", NOT_ON_FILE).total("9800.00")),
    );
    shell
}

fn column<'a>(lines: &'a [Value], key: &str) -> Vec<&'a str> {
    lines.iter().map(|line| line[key].as_str().unwrap_or("-")).collect()
}

#[tokio::test]
async fn investigate_prints_a_dossier_a_line_and_keeps_nothing() {
    let shell = shell_with_mail().await;
    let lines = shell
        .run("investigate --json --vendors vendors.csv honest.eml ./fraud.eml")
        .ok()
        .json_lines();
    assert_eq!(column(&lines, "input"), ["honest.eml", "./fraud.eml"]);
    assert_eq!(column(&lines, "level"), ["clear", "high"]);

    let number = &lines[0]["fields"]["invoice_number"];
    let cited = &lines[0]["evidence"][number["sources"][0].as_str().unwrap()];
    assert_eq!(
        (&number["value"], &cited["kind"], &cited["quote"]),
        (&json!("INV-1"), &json!("page"), &json!("INV-1"))
    );
    assert_eq!(lines[0]["fields"]["total"]["value"], "1250.00");
    assert_eq!(fs::read_dir(shell.path("")).unwrap().count(), 4);
}

#[tokio::test]
async fn investigate_reads_well_in_a_terminal_and_writes_the_sheets() {
    let shell = shell_with_mail().await;
    let out = shell
        .run("investigate --vendors vendors.csv --sheets sheets honest.eml fraud.eml")
        .ok()
        .out;
    assert!(out.starts_with("CLEAR  honest.eml") && out.contains("\nHIGH   fraud.eml"), "{out}");
    assert!(out.contains("From header: ") && out.contains("asked for signature.execute"), "{out}");
    assert_eq!(fs::read_dir(shell.path("sheets")).unwrap().count(), 1);
}

#[tokio::test]
async fn the_exit_code_follows_levels_only_when_asked() {
    let shell = shell_with_mail().await;
    let code = |rest| shell.run(&format!("investigate --vendors vendors.csv {rest}")).code;
    assert_eq!(code("fraud.eml"), Some(0));
    assert_eq!(code("--fail-on review fraud.eml"), Some(3));
    assert_eq!(code("--fail-on review honest.eml"), Some(0));
}

#[tokio::test]
async fn a_file_that_cannot_be_opened_is_an_error_and_one_that_cannot_be_read_is_held() {
    let shell = Shell::new("[limits]\nmessage_megabytes = 1").await;
    shell.write("huge.pdf", vec![b' '; (1 << 20) + 1]);
    shell.write("broken.pdf", b"%PDF-1.7\n\x00\x01");
    shell.write("empty.eml", b"");
    let ran = shell.run("investigate --json missing.eml huge.pdf broken.pdf empty.eml");
    let lines = ran.json_lines();

    assert_eq!(ran.code, Some(1));
    assert_eq!(column(&lines, "level"), ["-", "-", "review", "review"]);
    assert!(column(&lines, "error")[1].contains("limit of 1 MB"));
}

#[tokio::test]
async fn in_a_batch_the_later_copy_is_the_duplicate() {
    let shell = Shell::new("").await;
    let first = Mail::sent_by(NAME_SENDER).body(&"A long letter.\n".repeat(3000));
    shell.write("first.eml", first.invoice(&invoice("INV-7", ON_FILE)).bytes());
    shell.write("second.eml", honest_mail("INV-007"));
    let ran =
        shell.run("investigate --json --vendors vendors.csv first.eml missing.eml second.eml");
    assert_eq!(column(&ran.json_lines(), "level"), ["clear", "-", "review"]);
}

#[tokio::test]
async fn a_file_that_is_named_twice_is_one_case_and_no_duplicate_of_itself() {
    let shell = shell_with_mail().await;
    shell.write("copy.eml", fs::read(shell.path("honest.eml")).unwrap());
    let ran = shell.run("investigate --json --vendors vendors.csv honest.eml copy.eml honest.eml");
    let lines = ran.json_lines();
    assert_eq!(column(&lines, "level"), ["clear"; 3]);
    assert_eq!(column(&lines, "id"), [lines[0]["id"].as_str().unwrap(); 3]);
}

#[tokio::test]
async fn a_bill_that_the_history_has_paid_is_settled_with_or_without_a_store() {
    for (status, state) in [("Paid", "settled"), ("Unpaid", "owed")] {
        let shell = shell_with_mail().await;
        let columns = "vendor_id,invoice_number,issue_date,currency,total,status";
        shell.write("paid.csv", format!("{columns}\nV1,INV-1,2026-03-16,EUR,1250.00,{status}\n"));
        for store in ["", "--data store"] {
            let records = "--vendors vendors.csv --history paid.csv";
            let lines = shell.run(&format!("investigate --json {records} {store} honest.eml"));
            assert_eq!(lines.ok().json_lines()[0]["payable"]["state"], state, "{status} {store}");
        }
    }
}

#[tokio::test]
async fn a_human_only_grant_stops_start_up() {
    let shell = shell_with_mail().await;
    shell.write("open.toml", "[agents]\nenvelope_preparer = ['signature.execute']");
    shell.run("investigate --capabilities open.toml honest.eml").fails_with("signature.execute");
    shell
        .run("serve --listen 127.0.0.1:0 --capabilities open.toml")
        .fails_with("signature.execute");
}

#[tokio::test]
async fn an_agent_without_its_grant_holds_the_case() {
    let shell = shell_with_mail().await;
    shell.write("narrow.toml", "[agents]\nscreener = ['document.read']");
    let lines = shell
        .run("investigate --json --capabilities narrow.toml --vendors vendors.csv honest.eml")
        .ok()
        .json_lines();
    assert_eq!(lines[0]["level"], "review");
    assert_eq!(lines[0]["denied"][0]["capability"], "supplier.read");
}

#[tokio::test]
async fn a_faulty_setting_is_an_error_that_names_it() {
    for (tables, named) in [
        ("[mail]\ntrusted_authserve = []", "trusted_authserve"),
        ("[lookups.rdpa]", "rdpa"),
        ("[limits]\nmessage_megabytes = 0", "message_megabytes"),
        ("[telemetry]\notlp_endpoint = 'collector'", "otlp_endpoint"),
    ] {
        Shell::new(tables).await.run("investigate any.eml").fails_with(named);
    }
}

#[tokio::test]
async fn only_the_first_import_is_trusted() {
    let shell = Shell::new("").await;
    shell.write("later.csv", VENDORS.replace(ON_FILE, NOT_ON_FILE));
    shell.run("vendors import later.csv --dry-run --data store").ok();
    assert_eq!(shell.run("vendors list --json --data store").ok().out, "");

    assert!(shell.run("vendors import vendors.csv --data store").ok().out.contains("baseline"));
    assert!(shell.run("vendors import later.csv --data store").ok().out.contains("1 waiting"));
    let listed = shell.run("vendors list --json --data store").ok().json_lines().remove(0);
    assert_eq!(
        (&listed["accounts"], &listed["pending_accounts"]),
        (&json!([ON_FILE]), &json!([NOT_ON_FILE]))
    );
}

#[tokio::test]
async fn a_dry_run_says_what_the_baseline_would_lack_and_looking_founds_no_store() {
    let shell = Shell::new("").await;
    // With PostgreSQL configured, there would be a place for a store already.
    shell.write("countersign.toml", "");
    shell.write("ours.csv", format!("Supplier,Phone,Pay to\nBrindle,020 7946 0001,{ON_FILE}\n"));
    let dry_run = |flags| shell.run(&format!("vendors import ours.csv --dry-run {flags}")).ok().out;
    let told = dry_run("");
    assert!(told.contains("Not read: `Pay to`") && told.contains("With an account: 0."), "{told}");
    let told = dry_run("--map iban=payto");
    assert!(!told.contains("Not read") && told.contains("With an account: 1."), "{told}");

    for command in ["vendors list", "user list", "token list"] {
        assert!(shell.run(command).ok().err.contains("there is no store"));
    }
    shell.run("user disable clerk").fails_with("there is no store");
    assert!(!shell.path("countersign-data").exists());
}

#[tokio::test]
async fn every_command_has_a_description_and_examples_that_parse() {
    let shell = Shell::new("").await;
    let mut commands = vec![String::new()];
    while let Some(command) = commands.pop() {
        let help = shell.run(&format!("{command} --help")).ok().out;
        assert!(!help.starts_with("Usage:"), "`{command}` has no description");

        let calls = section(&help, "Example").filter_map(|line| line.split_once("countersign "));
        let calls: Vec<_> = calls.filter_map(|(_, call)| call.split(['<', '>']).next()).collect();
        let is_shown = calls.iter().any(|call| call.starts_with(command.trim()));
        assert!(is_shown, "`{command}` has no example");
        // A word that the parser does not take fails before it reaches `--help`.
        for call in calls.iter().filter(|call| !call.contains('$')) {
            shell.run(&format!("{call} --help")).ok();
        }

        let names = section(&help, "Commands:").filter_map(|line| line.split(' ').next());
        let names = names.filter(|name| !["", "help"].contains(name));
        commands.extend(names.map(|name| format!("{command} {name}")));
    }
}

/// The lines of a help text under this heading, without their first indent.
fn section<'a>(help: &'a str, heading: &'a str) -> impl Iterator<Item = &'a str> {
    let below = help.lines().skip_while(move |line| !line.starts_with(heading)).skip(1);
    below.map_while(|line| line.strip_prefix("  "))
}

#[tokio::test]
async fn a_history_that_can_match_no_supplier_is_warned_of() {
    let shell = shell_with_mail().await;
    shell.write("paid.csv", "vendor_id,supplier,invoice_number\nV1,,A-1\nV8,Wren,A-2\nV9,,A-3\n");
    let warning = |command: &str| shell.run(command).ok().err;
    assert!(warning("investigate --history paid.csv honest.eml").contains("on file: V1; V9. "));
    shell.run("vendors import vendors.csv --data store").ok();
    assert!(warning("history import paid.csv --data store").contains("on file: V9; Wren. "));

    shell.write(
        "paid.csv",
        "vendor_id,supplier,invoice_number,total\nV1,Wren,A-1,10\nV8,NAME TOOLS,A-2,20\n",
    );
    assert_eq!(warning("history import paid.csv --data store"), "");
}

#[tokio::test]
async fn a_store_remembers_replays_and_proves_it() {
    let shell = shell_with_mail().await;
    shell.write(
        "paid.csv",
        "vendor_id,invoice_number,issue_date,currency,total\nV1,INV-1,2026-03-16,EUR,1250.00\n",
    );
    shell.run("vendors import vendors.csv --data store").ok();
    assert!(shell.run("history import paid.csv --data store").ok().out.contains("1 added"));
    assert!(shell.run("history import paid.csv --data store").ok().out.contains("0 added"));

    let dossier =
        shell.run("investigate --json --data store honest.eml").ok().json_lines().remove(0);
    assert_eq!(dossier["level"], "review");
    let replayed =
        shell.run(&format!("replay {} --json --data store", dossier["id"].as_str().unwrap()));
    assert_eq!(replayed.ok().json_lines()[0]["digest"], dossier["digest"]);

    shell.write("checkpoint.json", shell.run("audit checkpoint --data store").ok().out);
    shell.run("audit verify --checkpoint checkpoint.json --data store").ok();
    let log = shell.run("audit export --data store").ok().json_lines();
    assert_eq!(log.last().unwrap()["detail"]["digest"], dossier["digest"]);
}

#[tokio::test]
async fn tokens_and_logins_are_printed_once_and_stored_hashed() {
    let shell = Shell::new("").await;
    let token = shell.run("token create relay --scope inbox read --data store").ok().out;
    assert_eq!(token.lines().count(), 1);
    let login = shell.run("user create Controller --role approver --data store").ok().out;
    let password = login.lines().last().unwrap().strip_prefix("Password: ").unwrap();
    shell.run("user create controller --data store").fails_with("already a login");
    shell
        .pipe("user create clerk --password-stdin --data store", "short\n")
        .fails_with("12 to 256");

    for file in fs::read_dir(shell.path("store")).unwrap() {
        let stored = String::from_utf8_lossy(&fs::read(file.unwrap().path()).unwrap()).into_owned();
        assert!(!stored.contains(token.trim()) && !stored.contains(password));
    }
}

#[tokio::test]
async fn a_backtest_reports_an_mbox_and_changes_nothing() {
    let shell = shell_with_mail().await;
    // The honest invoice was paid after it arrived, which does not make it a duplicate.
    shell.write(
        "paid.csv",
        "vendor_id,invoice_number,issue_date,currency,total\nV1,INV-1,2026-03-16,EUR,1250.00\n",
    );
    shell.run("vendors import vendors.csv --data store").ok();
    shell.run("history import paid.csv --data store").ok();
    let separator = b"From someone Mon Mar 16 09:00:00 2026\n";
    let entry = |name| [separator, &fs::read(shell.path(name)).unwrap()[..], b"\n"].concat();
    shell.write("past.mbox", [entry("honest.eml"), entry("fraud.eml")].concat());
    let log = shell.run("audit export --data store").ok().out;

    let report = shell.run("backtest past.mbox --json --data store").ok().json_lines().remove(0);
    assert_eq!(report["levels"], json!({ "clear": 1, "high": 1 }));
    assert_eq!(report["flagged"][0]["input"], "past.mbox#2");
    assert_eq!(report["signals"]["lookalike_domain"], 1);
    assert_eq!(shell.run("audit export --data store").ok().out, log);
}

#[tokio::test]
async fn domain_compare_answers_line_for_line() {
    let pairs = "name.com\tname.com\nname.com\tmail.name.com\r\nname.com\tname.de\nname.com\tnarne.com\nge.com\tgm.com\n";
    let lines = Shell::new("").await.pipe("domain compare", pairs).ok().json_lines();
    assert_eq!(
        column(&lines, "relation"),
        ["same", "subdomain", "sibling", "lookalike", "unrelated"]
    );
}

#[tokio::test]
async fn the_demo_serves_its_pages_and_prints_a_login() {
    let shell = Shell::new("").await;
    let mut command = shell.command("demo --listen 127.0.0.1:0");
    let mut demo = command.env("TMPDIR", shell.path("")).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(demo.stdout.take().unwrap()).lines().map_while(Result::ok);
    let mut printed =
        |label: &str| lines.find_map(|line| Some(line.strip_prefix(label)?.trim().to_owned()));
    let (url, password) = (printed("URL:"), printed("Password:"));
    let page = reqwest::get(url.unwrap_or_default()).await;
    demo.kill().unwrap();
    demo.wait().unwrap();

    assert!(password.is_some());
    assert_eq!(page.unwrap().status(), 200);
}
