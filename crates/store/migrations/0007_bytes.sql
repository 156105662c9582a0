-- A record's body as bytes, for the kinds that are deflated. The text column is then empty.
ALTER TABLE records ADD COLUMN deflated BYTEA;

-- A row's hashes and signatures, as `audit/rows.rs` packs them. Their text columns are then empty.
ALTER TABLE audit_log ADD COLUMN proof BYTEA;
