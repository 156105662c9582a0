-- A dossier, a NUL and its transcript, deflated together since each repeats the other. The text
-- columns are then empty. Rows that are there already stay as text.
ALTER TABLE dossiers ADD COLUMN deflated BYTEA;
