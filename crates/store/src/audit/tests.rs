//! However entries lie in the table, the log gives back those that went in.

use serde_json::json;

use super::*;
use crate::test_key::store_with_key;

type Said = (i64, String, String, String, String);

fn said(entries: Vec<Entry>) -> Vec<Said> {
    let said = |it: Entry| (it.seq, it.actor, it.action, it.subject, it.detail.get().to_owned());
    entries.into_iter().map(said).collect()
}

/// A log of more than one page, with runs of calls up to three rows long, and what was put into it.
async fn busy_log() -> (Store, Vec<Said>) {
    let store = store_with_key().await;
    store.start_log().await.unwrap();
    let mut written = said(store.read().await.unwrap().entries_after(0).await.unwrap());
    let mut random = fastrand::Rng::with_seed(18);
    for case in 0..150 {
        let mut writer = store.write().await.unwrap();
        let calls = if case == 70 { 140 } else { random.usize(..5) };
        let acts = (0..calls).map(|_| match random.u8(..6) {
            0 if case != 70 => ("user:ada", "tool.used"),
            1 => ("worker/agent:verdict", "tool.denied"),
            _ => ("agent:extractor", "tool.used"),
        });
        let last = [(SYSTEM, "dossier.sealed"), ("user:ada", "case.signed")];
        for (actor, action) in acts.chain(last.into_iter().take(case % 3)).collect::<Vec<_>>() {
            let (subject, seq) = (format!("case-{}", case % 4), written.len() as i64 + 1);
            let detail = json!({ "tool": "é\"\n".repeat(if seq % 200 == 0 { 400 } else { 1 }) });
            written.push((seq, actor.into(), action.into(), subject.clone(), detail.to_string()));
            writer.audit(Event::new(actor, action, &subject, detail));
        }
        writer.commit().await.unwrap();
    }
    (store, written)
}

#[tokio::test]
async fn the_log_is_read_whole_from_any_place_and_verifies() {
    let (store, written) = busy_log().await;
    assert_eq!(store.verify_log(None).await.unwrap(), Ok(written.len() as i64));
    let mut reader = store.read().await.unwrap();
    let rows = sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM audit_log");
    assert!(rows.fetch_one(reader.connection()).await.unwrap() < written.len() as i64 / 2);
    for start in (0..written.len()).step_by(37) {
        let (mut read, mut seq) = (Vec::new(), start as i64);
        while let page = reader.entries_after(seq).await.unwrap()
            && let Some(last) = page.last()
        {
            seq = last.seq;
            read.extend(said(page));
        }
        assert_eq!(read, written[start..]);
    }
}

#[tokio::test]
async fn a_search_finds_the_newest_entries_that_fit() {
    let (store, written) = busy_log().await;
    let (mut reader, mut random) = (store.read().await.unwrap(), fastrand::Rng::with_seed(18));
    for _ in 0..150 {
        let (_, actor, action, subject, _) = random.choice(&written).unwrap().clone();
        let filter = EntryFilter {
            subject: random.bool().then_some(subject),
            actor: random.bool().then_some(actor),
            action: random.bool().then_some(action),
            before: random.bool().then(|| random.i64(0..=written.len() as i64)),
            during: None,
            only_people: random.u8(..5) == 0,
        };
        let limit = random.choice([0, 1, 50, i64::MAX]).unwrap();
        let wanted = [&filter.actor, &filter.action, &filter.subject];
        let fitting = written.iter().rev().filter(|(seq, actor, action, subject, _)| {
            wanted.iter().zip([actor, action, subject]).all(|(a, b)| a.iter().all(|a| a == b))
                && *seq < filter.before.unwrap_or(i64::MAX)
                && (!filter.only_people || actor == "user:ada")
        });
        let expected: Vec<_> = fitting.take(limit as usize).cloned().collect();
        assert_eq!(said(reader.entries(&filter, limit).await.unwrap()), expected, "{filter:?}");
    }
}

async fn verified_after(change: &str, row: &str) -> Result<i64, Break> {
    let (store, _) = busy_log().await;
    let tampering = format!("UPDATE audit_log SET {change} WHERE seq = ({row})");
    sqlx::query(sqlx::AssertSqlSafe(tampering)).execute(&store.writers).await.unwrap();
    store.verify_log(None).await.unwrap()
}

#[tokio::test]
async fn bytes_that_are_added_to_a_row_or_taken_from_it_show() {
    let row = "SELECT MAX(seq) FROM audit_log WHERE calls IS NULL";
    for change in [
        "calls = x'0102'",
        "proof = UNHEX(HEX(proof) || '00')",
        "proof = SUBSTR(proof, 1, 127)",
        "proof = NULL",
        "hash = 'ab'",
    ] {
        assert!(verified_after(change, row).await.is_err(), "{change}");
    }
}

#[tokio::test]
async fn calls_that_are_dropped_garbled_or_moved_show() {
    let first = "SELECT MIN(seq) FROM audit_log WHERE calls IS NOT NULL";
    for change in [
        "calls = NULL",
        "calls = x'0102'",
        "calls = 'text'",
        "(calls, proof) =
         (SELECT calls, proof FROM audit_log WHERE calls IS NOT NULL ORDER BY seq DESC LIMIT 1)",
    ] {
        assert!(
            matches!(verified_after(change, first).await, Err(Break::OutOfPlace(_))),
            "{change}"
        );
    }
    let without_their_proof =
        "calls = (SELECT calls FROM audit_log ORDER BY LENGTH(calls) DESC LIMIT 1)";
    assert!(verified_after(without_their_proof, first).await.is_err());
}
