-- The agents' tool calls that come just before an entry, as `audit/rows.rs` packs them.
ALTER TABLE audit_log ADD COLUMN calls BYTEA;
