//! What years of use cost: a long history with one supplier, and the space that cases take.

use std::fs;

use countersign_corpus::{
    World,
    builder::{Invoice, Mail},
};
use countersign_store::cases::CaseFilter;
use jiff::{ToSpan, civil::date};

use super::{
    figure::{Figure, Mark},
    inbox, turn_about,
    webhook::ms_each,
};
use crate::installation::Installation;

const SUPPLIER: &str = "Brindle Tools Ltd";
const SENDER: &str = "accounts@brindle.example";
const ACCOUNT: &str = "NL61ZZZZ0000004321";
const MAILS_A_ROUND: usize = 40;
const STORED_MAILS: usize = 500;

pub(super) async fn long_history_against_short(rounds: usize) -> anyhow::Result<Vec<Figure>> {
    let (long, short) = (after_paying(50_000).await?, after_paying(50).await?);
    let bill = |nth: usize| {
        let invoice =
            Invoice::of(SUPPLIER).number(&format!("N-{}", 7_001 + 13 * nth)).account(ACCOUNT);
        Mail::sent_by(SENDER).invoice(&invoice.total(&format!("{}.50", 100 + nth))).bytes()
    };
    let times = turn_about(rounds, async |round| {
        let mails: Vec<_> = (round * MAILS_A_ROUND..).take(MAILS_A_ROUND).map(bill).collect();
        Ok([
            ms_each(&long, &mails, mails.len()).await?,
            ms_each(&short, &mails, mails.len()).await?,
        ])
    });
    let name = "A supplier with 50,000 paid invoices against 50";
    Ok(vec![Figure::ratio(name, times.await?, "ms a message", Some(Mark::AtMost(1.3)))])
}

async fn after_paying(invoices: i32) -> anyhow::Result<Installation> {
    let row = |nth: i32| {
        format!(
            "V1,P-{nth},{},EUR,{}.00\n",
            date(2025, 1, 1) - (nth % 3650).days(),
            100 + nth % 900
        )
    };
    let world = World {
        vendors_csv: format!("vendor_id,name,email,iban\nV1,{SUPPLIER},{SENDER},{ACCOUNT}\n"),
        history_csv: format!(
            "vendor_id,invoice_number,issue_date,currency,total\n{}",
            String::from_iter((0..invoices).map(row))
        ),
        past_mail: Vec::new(),
        ..inbox::of_messages(1).world()
    };
    Installation::new(world, inbox::SETTINGS).await
}

/// By the growth of a backup, which holds the indexes too and no free space.
pub(super) async fn bytes_for_a_case() -> anyhow::Result<Vec<Figure>> {
    let generator = inbox::of_messages(STORED_MAILS);
    let (installation, mails) = (inbox::install(&generator).await?, inbox::mails(&generator));
    let size_as = async |name: &str| {
        installation.run(&["backup", name]).await?;
        anyhow::Ok(
            fs::metadata(installation.home().join(name).join("snapshot.sqlite"))?.len() as f64
        )
    };
    let before = size_as("before").await?;
    ms_each(&installation, &mails, mails.len()).await?;
    let originals: usize = mails.iter().map(Vec::len).sum();
    let cases = installation.store.read().await?.count_cases(&CaseFilter::default()).await?;
    let each = (size_as("after").await? - before - originals as f64) / cases as f64;
    let name = "Stored for a case beside its original, in KB";
    let detail = format!("{each:.0} bytes, over {cases} cases");
    Ok(vec![Figure::new(name, each / 1024.0, Some(Mark::AtMost(8.0)), detail)])
}
