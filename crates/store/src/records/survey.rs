//! Looks for many cases' records in one statement. Most do not exist, and to learn that of each in
//! turn would keep every other writer waiting.

use std::collections::BTreeMap;

use super::Attested;
use crate::{Result, Writer, sql, sql::Sql};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum By {
    Id,
    Subject,
}

/// The ids of the records under each kind and key that was surveyed. It lasts until its
/// transaction writes a record.
#[derive(Default)]
pub(crate) struct Survey(BTreeMap<(&'static str, By), BTreeMap<String, Vec<String>>>);

impl Survey {
    /// Whether there is surely no such record, but perhaps the one with this id.
    pub(crate) fn rules_out<T: Attested>(&self, by: By, key: &str, except: Option<&str>) -> bool {
        let ids = self.0.get(&(T::KIND, by)).and_then(|keys| keys.get(key));
        ids.is_some_and(|ids| ids.iter().all(|id| Some(id.as_str()) == except))
    }
}

impl Writer {
    /// Changes no answer, and only saves later statements. The caller must hold the lock under
    /// which records are written.
    pub async fn survey<T: Attested>(&mut self, by: By, keys: Vec<String>) -> Result<()> {
        let keys =
            keys.into_iter().take(sql::ROWS_AT_ONCE).map(|key| (sql::storable(key), Vec::new()));
        let mut found = BTreeMap::from_iter(keys);
        if found.len() < 2 {
            return Ok(());
        }
        let column = if by == By::Id { "id" } else { "subject" };
        let mut sql = Sql::new("SELECT ");
        sql.push(column).push(", id FROM records WHERE kind = ").bind(T::KIND);
        sql.push(" AND ").push(column).push(" IN ").list(found.keys().map(String::as_str));
        for (key, id) in sql.fetch::<(String, String)>(self.connection()).await? {
            found.entry(key).or_default().push(id);
        }
        self.survey.0.insert((T::KIND, by), found);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use serde::{Deserialize, Serialize};

    use super::*;
    use crate::{
        records::{IfTaken, Listing, RecordRow},
        test_key::{TAG, store_with_key},
    };

    /// Its id and its subject.
    #[derive(Serialize, Deserialize)]
    struct Note(String, String);

    impl Attested for Note {
        const KIND: &'static str = "note";

        fn id(&self) -> String {
            self.0.clone()
        }

        fn at(&self) -> Timestamp {
            Timestamp::UNIX_EPOCH
        }

        fn subject(&self) -> String {
            self.1.clone()
        }
    }

    fn row(id: &str, subject: &str) -> RecordRow {
        RecordRow::of(&Note(id.into(), subject.into()), |_| Ok(TAG.into())).unwrap()
    }

    async fn survey(writer: &mut Writer) {
        for (by, keys) in [(By::Id, ["1", "4"]), (By::Subject, ["rent", "fuel"])] {
            writer.survey::<Note>(by, keys.map(String::from).into()).await.unwrap();
        }
    }

    async fn ids(writer: &mut Writer, subject: &str, except: Option<&str>) -> String {
        let notes = writer.list::<Note>(Listing { except, ..Listing::about(subject) }).await;
        notes.unwrap().into_iter().map(|note| note.0).collect()
    }

    #[tokio::test]
    async fn a_survey_hides_no_record_of_before_or_since() {
        let writer = &mut store_with_key().await.write().await.unwrap();
        writer
            .add_records(vec![row("1", "rent"), row("2", "rent"), row("3", "tea")])
            .await
            .unwrap();
        survey(writer).await;
        assert!(writer.survey.rules_out::<Note>(By::Subject, "fuel", None));
        assert_eq!(ids(writer, "rent", Some("1")).await, "2");
        assert_eq!(ids(writer, "tea", None).await, "3");
        for (id, exists) in [("1", true), ("2", true), ("4", false)] {
            assert_eq!(writer.get::<Note>(id).await.unwrap().is_some(), exists, "{id}");
        }

        writer.write_record(row("4", "tea"), IfTaken::Keep).await.unwrap();
        assert!(writer.get::<Note>("4").await.unwrap().is_some());
        survey(writer).await;
        writer.add_records(vec![row("5", "fuel")]).await.unwrap();
        assert_eq!(ids(writer, "fuel", None).await, "5");
    }
}
