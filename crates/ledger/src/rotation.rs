//! Replacing the ledger's key. What the old one signed still verifies, and it can make nothing more.

use std::{fs, sync::Arc};

use anyhow::Context;
use countersign_store::{
    Location,
    audit::{COMMAND_LINE, Event},
    notary::{Notary, PublicKey, Purpose},
    records::{Listing, tagged_text},
    sql::Sql,
};
use serde_json::json;

use crate::{
    erp::Connection,
    key::Keys,
    ledger::{Ledger, Writer},
    operator::Operator,
    people::User,
    refusal::Result,
};

/// A table whose rows are tagged, and which two texts name a row of.
struct Tagged {
    names: &'static str,
    /// The kind, id, subject, state, deflated bytes and body that the tag is of, and the tag.
    read: &'static str,
    write: &'static str,
    named_by: [&'static str; 2],
}

macro_rules! tagged {
    ($table:literal, $first:literal, $second:literal, $parts:expr) => {
        Tagged {
            names: concat!("SELECT ", $first, ", ", $second, " FROM ", $table),
            read: concat!("SELECT ", $parts, ", body, tag FROM ", $table),
            write: concat!("UPDATE ", $table, " SET tag = "),
            named_by: [concat!(" WHERE ", $first, " = "), concat!(" AND ", $second, " = ")],
        }
    };
}

/// For a table with no subject, state or deflated bytes.
macro_rules! only {
    ($kind_and_id:literal) => {
        concat!($kind_and_id, ", CAST(NULL AS TEXT), CAST(NULL AS TEXT), CAST(NULL AS BYTEA)")
    };
}

const TABLES: [Tagged; 5] = [
    tagged!("records", "kind", "id", "kind, id, subject, state, deflated"),
    tagged!("payables", "id", "side", only!("'payable', id")),
    tagged!("allocations", "payment", "payable_id", only!("'allocation', payment")),
    tagged!("habits", "supplier_id", "supplier_id", only!("'habits', supplier_id")),
    tagged!(
        "supplier_versions",
        "supplier_id",
        "CAST(version AS TEXT)",
        only!("'supplier', supplier_id")
    ),
];

type Row = (String, String, Option<String>, Option<String>, Option<Vec<u8>>, String, String);

impl Operator {
    /// Returns the new public key. This handle, like every process with the old key, is then spent.
    pub async fn rotate_key(self, location: &Location) -> anyhow::Result<PublicKey> {
        let old = self.ledger();
        old.store()
            .verify_log(None)
            .await?
            .context("the audit log is broken, and a new key would hide that")?;
        let last_entry = old.read().await?.checkpoint().await?.end.seq;
        let next = location.next_key_file();
        // One that is left over never came into use, or opening the store would have taken it up.
        if next.exists() {
            fs::remove_file(&next)?;
        }
        let keys = Arc::new(old.keys.create_successor(&next, last_entry)?);
        let new = old.under(keys);
        let moved = move_over(old, &new).await;
        moved.context(
            "the key is as it was. Stop every process that uses the store, and try again",
        )?;
        fs::rename(&next, location.key_file())?;
        Ok(new.public_key())
    }
}

async fn move_over(old: &Ledger, new: &Ledger) -> anyhow::Result<()> {
    let mut writer = new.write().await?;
    writer.take_over_log().await?;
    Sql::new("DELETE FROM records WHERE kind = 'session'").execute(writer.connection()).await?;
    for table in &TABLES {
        retag(&mut writer, table, &old.keys).await?;
    }
    reseal(&mut writer, &old.keys, &new.keys).await?;
    let (from, to) = (old.public_key().to_string(), new.public_key().to_string());
    let detail =
        json!({ "from": from, "to": to, "endorsement": old.keys.sign(Purpose::Successor, &to) });
    writer.audit(Event::new(COMMAND_LINE, "key.rotated", "", detail));
    Ok(writer.commit().await?)
}

/// A row that the old key did not tag stays as it is, and so is still refused.
async fn retag(writer: &mut Writer, table: &Tagged, old: &Keys) -> Result<()> {
    let names: Vec<(String, String)> = Sql::new(table.names).fetch(writer.connection()).await?;
    for (first, second) in names {
        let of_the_row = |mut sql: Sql| {
            sql.push(table.named_by[0])
                .bind(first.as_str())
                .push(table.named_by[1])
                .bind(second.as_str());
            sql
        };
        let rows: Vec<Row> = of_the_row(Sql::new(table.read)).fetch(writer.connection()).await?;
        for (kind, id, subject, state, deflated, body, tag) in rows {
            let body = tagged_text(body, deflated.as_deref());
            let parts = [Some(kind), Some(id), subject, state, Some(body)];
            let parts: Vec<_> = parts.iter().flatten().map(String::as_str).collect();
            if old.vouches_for(&parts, &tag) {
                let mut update = Sql::new(table.write);
                update.bind(writer.keys().tag(&parts));
                of_the_row(update).execute(writer.connection()).await?;
            }
        }
    }
    Ok(())
}

async fn reseal(writer: &mut Writer, old: &Keys, new: &Keys) -> Result<()> {
    for mut user in writer.list::<User>(Listing::default()).await? {
        user.second_factor.iter_mut().for_each(|factor| factor.carry_over(&user.name, old, new));
        writer.put(&user).await?;
    }
    for mut connection in Connection::all(writer).await? {
        connection.carry_over(old, new)?;
        writer.put(&connection).await?;
    }
    Ok(())
}
