//! Removing what a message brought, once it need be kept no longer.

use countersign_domain::id::MessageId;
use jiff::Timestamp;

use super::{Reader, Result, Writer, sql::Sql};

impl Reader {
    /// Those that came before that time and still have a dossier, oldest first.
    pub async fn messages_kept_from_before(&mut self, time: Timestamp) -> Result<Vec<MessageId>> {
        let mut sql = Sql::new(
            "SELECT message_id FROM cases JOIN dossiers ON case_id = id WHERE received_at < ",
        );
        sql.bind(time.as_millisecond())
            .push(" GROUP BY message_id ORDER BY MIN(received_at), message_id");
        self.fetch_ids(sql).await
    }
}

impl Writer {
    /// The message's row stays, so that the same bytes are still known. So do its cases' lines,
    /// without the sender's words.
    pub async fn remove_evidence(&mut self, message_id: &MessageId) -> Result<()> {
        for statement in [
            "DELETE FROM dossiers WHERE case_id IN (SELECT id FROM cases WHERE message_id = $1)",
            "UPDATE cases SET sender = NULL, subject = NULL, unseen = 0,
                reason = 'Its original and evidence have been removed.',
                search = LOWER(id || ' ' || COALESCE(supplier_name, '') || ' ' || COALESCE(invoice_number, ''))
             WHERE message_id = $1",
            "UPDATE messages SET original = SUBSTR(original, 1, 0) WHERE id = $1",
        ] {
            sqlx::query(statement).bind(message_id.as_str()).execute(self.connection()).await?;
        }
        Ok(())
    }
}
