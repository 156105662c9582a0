//! The store, its key and log, and whether it holds what the team needs to work.

use std::{fs, os::unix::fs::PermissionsExt};

use anyhow::{Context, ensure};
use countersign_ledger::{
    People,
    erp::Connection,
    key_file,
    payments::Freeze,
    people::{Role, User},
};
use countersign_store::{Engine, Location, Store, records::Listing};

use super::{Health, Installation, Report};

type Outcome = anyhow::Result<(Health, String)>;

/// The permission bits that let every user of the machine at a file.
const OTHERS: u32 = 0o007;

pub(super) async fn examine(installation: &Installation<'_>, report: &mut Report) {
    let Installation { config, location, is_worker, .. } = *installation;
    if let Some(free) = location.free_bytes() {
        match config.limits.check_disk(free) {
            Ok(()) => report.note("disk", Health::Ok, format!("{} MB free", free >> 20)),
            Err(why) => report.note("disk", Health::Fault, why),
        }
    }
    let opened = if is_worker {
        Store::open_for_worker(location).await.map(Some)
    } else {
        report.check("key", key(location));
        countersign_ledger::inspect(location).await
    };
    let store = match opened {
        Ok(Some(store)) => store,
        Ok(None) => return report.note("store", Health::Missing, "the first import makes it"),
        Err(error) => return report.note("store", Health::Fault, error),
    };
    report.check("store", backlog(&store).await);
    report.check("suppliers", suppliers(&store).await);
    if is_worker {
        report.check("role", role(&store).await);
    } else {
        report.check("log", log(&store).await);
        report.check("logins", logins(&store, &config.people).await);
        report.check("releases", releases(&store).await);
        report.check("polling", polling(&store).await);
        if !config.connectors.systems().is_empty() {
            report.check("erp", connections(&store).await);
        }
    }
    store.close().await;
}

fn key(location: &Location) -> Outcome {
    let (path, shown) = (location.key_file(), location.key_file().display().to_string());
    ensure!(path.exists(), "there is no {shown}: check --data, or run `countersign init`");
    key_file::check(location).with_context(|| format!("cannot use {shown}"))?;
    let is_private = fs::metadata(&path)?.permissions().mode() & OTHERS == 0;
    ensure!(is_private, "{shown} is open to other users: run `chmod 600` on it");
    Ok((Health::Ok, shown))
}

async fn backlog(store: &Store) -> Outcome {
    let engine = match store.engine() {
        Engine::Sqlite => "SQLite",
        Engine::Postgres => "PostgreSQL",
    };
    let waiting = store.read().await?.backlog().await?;
    let version = if store.is_up_to_date().await? {
        ""
    } else {
        "; an earlier version wrote it, and the next command that uses it upgrades it"
    };
    Ok((Health::Ok, format!("{engine}; messages waiting: {waiting}{version}")))
}

async fn suppliers(store: &Store) -> Outcome {
    Ok(match store.read().await?.supplier_ids().await?.len() {
        0 => (Health::Missing, "no invoice is clear until `countersign vendors import`".into()),
        count => (Health::Ok, format!("{count} on file")),
    })
}

async fn role(store: &Store) -> Outcome {
    if store.engine() == Engine::Sqlite {
        return Ok((Health::Missing, "SQLite has none, so a worker can change any table".into()));
    }
    let excess = store.read().await?.beyond_a_worker(None).await?.join(", ");
    ensure!(excess.is_empty(), "it can change {excess}: see `countersign worker-role`");
    Ok((Health::Ok, "it cannot change suppliers, records or the log".into()))
}

async fn log(store: &Store) -> Outcome {
    let entries = store.verify_log(None).await?.context("it is broken")?;
    Ok((Health::Ok, format!("intact; entries: {entries}")))
}

async fn logins(store: &Store, people: &People) -> Outcome {
    let mut users: Vec<User> = store.read().await?.list(Listing::default()).await?;
    users.retain(|user| !user.disabled);
    let can_sign = |user: &&User| {
        user.role >= Role::Approver
            && (user.can_prove_itself() || !people.require_totp)
            && (!user.passkeys.is_empty() || !people.require_passkey)
    };
    let signers = users.iter().filter(can_sign).count();
    let (health, advice) = match (users.len(), signers) {
        (0, _) => (Health::Missing, ": run `countersign user create`"),
        (_, 0) if people.require_passkey => {
            (Health::Missing, ": that takes an approver with a passkey")
        }
        (_, 0) if people.require_totp => {
            (Health::Missing, ": that takes an approver with a second factor")
        }
        (_, 0) => (Health::Missing, ": that takes an approver"),
        (1, _) if !people.single_approver => (Health::Missing, ": a new account takes two people"),
        _ => (Health::Ok, ""),
    };
    Ok((health, format!("{} enabled, of which {signers} can sign{advice}", users.len())))
}

async fn releases(store: &Store) -> Outcome {
    Ok(if Freeze::is_on(&mut store.read().await?).await? {
        (Health::Missing, "frozen until an approver reconciles the restored store".into())
    } else {
        (Health::Ok, "not frozen".into())
    })
}

async fn polling(store: &Store) -> Outcome {
    let stopped = store.read().await?.stopped_inboxes().await?;
    let told =
        Vec::from_iter(stopped.iter().map(|it| format!("{} has stopped: {}", it.inbox, it.why)));
    ensure!(told.is_empty(), "{}", told.join("; "));
    Ok((Health::Ok, "no mailbox has stopped".into()))
}

async fn connections(store: &Store) -> Outcome {
    let all = Connection::all(&mut store.read().await?).await?;
    if all.is_empty() {
        return Ok((Health::Missing, "connect it under Suppliers → Connections".into()));
    }
    let tell = |it: &Connection| {
        let read = it.read_at.map_or("not read yet".into(), |at| format!("last read at {at:.0}"));
        format!("{} of {}: {}", it.system, it.company, it.trouble.clone().unwrap_or(read))
    };
    let health = if all.iter().any(|it| it.trouble.is_some()) { Health::Fault } else { Health::Ok };
    Ok((health, Vec::from_iter(all.iter().map(tell)).join("; ")))
}
