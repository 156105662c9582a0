-- Whose turn a job takes: the address that a mail is from, or else whoever handed it in.
ALTER TABLE jobs ADD COLUMN sender TEXT NOT NULL DEFAULT '';
-- Leases that were never handed back, as those of a process that died are not.
ALTER TABLE jobs ADD COLUMN interruptions BIGINT NOT NULL DEFAULT 0;
CREATE INDEX jobs_suspected ON jobs (queued_at) WHERE interruptions >= 2;

-- Each question to the history has an index in the order of its answer.
DROP INDEX past_invoices_by_date;
DROP INDEX past_invoices_by_number;
CREATE INDEX past_invoices_by_date ON past_invoices (payee, issue_date DESC, id);
CREATE INDEX past_invoices_by_number ON past_invoices (payee, number_key, issue_date DESC, id);
CREATE INDEX past_invoices_by_total ON past_invoices (payee, total, issue_date DESC, id);
CREATE INDEX past_invoices_imported ON past_invoices (payee, issue_date DESC, id) WHERE arrival = 0;
