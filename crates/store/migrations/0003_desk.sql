-- What a case's line shows of its mail, and whom and what it waits for.
ALTER TABLE cases ADD COLUMN sender TEXT;
ALTER TABLE cases ADD COLUMN subject TEXT;
ALTER TABLE cases ADD COLUMN need TEXT;
ALTER TABLE cases ADD COLUMN assignee TEXT;
ALTER TABLE cases ADD COLUMN asked TEXT;
-- For sorting alone: the due date, and the amount's whole units.
ALTER TABLE cases ADD COLUMN due_on TEXT;
ALTER TABLE cases ADD COLUMN size BIGINT;

INSERT INTO upgrades_owed SELECT 'lines' FROM audit_head;
