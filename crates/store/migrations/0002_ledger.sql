-- Numbered series, which are also the locks. Unlike `counters`, no worker may touch them.
CREATE TABLE series (
    name  TEXT PRIMARY KEY,
    value BIGINT NOT NULL
);
INSERT INTO series SELECT name, value FROM counters WHERE name NOT IN ('arrivals', 'console');
DELETE FROM counters WHERE name <> 'arrivals';

-- Messages whose cases the ledger has yet to admit. No worker may touch it, so a job that a worker
-- loses is noticed.
CREATE TABLE unadmitted (
    message_id  TEXT PRIMARY KEY REFERENCES messages (id),
    accepted_at BIGINT NOT NULL
);
CREATE INDEX unadmitted_in_order ON unadmitted (accepted_at);
INSERT INTO unadmitted SELECT id, received_at FROM messages
WHERE id IN (SELECT message_id FROM cases WHERE stage IN ('open', 'signed'))
    OR NOT EXISTS (SELECT 1 FROM cases WHERE message_id = messages.id);

-- Which of our companies a case is for, and what it makes payable, as JSON.
ALTER TABLE cases ADD COLUMN company TEXT;
ALTER TABLE cases ADD COLUMN payable TEXT;
-- 1 for mail that closed itself though it was not understood, until someone has glanced at it.
ALTER TABLE cases ADD COLUMN unseen BIGINT NOT NULL DEFAULT 0;
CREATE INDEX cases_unseen ON cases (received_at, id) WHERE unseen = 1;

-- A debt or a credit, and what has settled a part of it.
-- `tag` authenticates each row under the ledger's key.
CREATE TABLE payables (
    id           TEXT PRIMARY KEY,
    case_id      TEXT NOT NULL UNIQUE,
    supplier_id  TEXT NOT NULL,
    number_index TEXT NOT NULL,
    received_at  BIGINT NOT NULL,
    side         TEXT NOT NULL,
    body         TEXT NOT NULL,
    tag          TEXT NOT NULL
);
CREATE INDEX payables_by_number ON payables (supplier_id, number_index);
CREATE INDEX payables_of_supplier ON payables (side, supplier_id, received_at);

CREATE TABLE allocations (
    payment    TEXT NOT NULL,
    payable_id TEXT NOT NULL REFERENCES payables (id),
    at         BIGINT NOT NULL,
    body       TEXT NOT NULL,
    tag        TEXT NOT NULL,
    PRIMARY KEY (payment, payable_id)
);
CREATE INDEX allocations_of_payable ON allocations (payable_id);
CREATE INDEX allocations_in_order ON allocations (at);

-- The column now holds `number_index`, under which every spelling of a number is found.
UPDATE past_invoices SET number_key = REPLACE(REPLACE(number_key, '0', ''), '-', '');

-- The ERP's bills once more, where no worker may write. A worker can insert any row in
-- `past_invoices`, so whether a bill is paid is never decided from there.
CREATE TABLE imported_bills (
    id         TEXT PRIMARY KEY,
    payee      TEXT NOT NULL,
    number_key TEXT NOT NULL,
    body       TEXT NOT NULL
);
INSERT INTO imported_bills SELECT id, payee, number_key, body FROM past_invoices WHERE arrival = 0;
CREATE INDEX imported_bills_by_number ON imported_bills (payee, number_key);

-- Purchase orders. `order_key` holds `order_index`, under which every spelling of a number is found.
CREATE TABLE orders (
    id        TEXT PRIMARY KEY,
    order_key TEXT NOT NULL,
    body      TEXT NOT NULL
);
CREATE INDEX orders_by_number ON orders (order_key);
ALTER TABLE past_invoices ADD COLUMN order_key TEXT NOT NULL DEFAULT '';
CREATE INDEX past_invoices_by_order ON past_invoices (order_key, payee) WHERE order_key <> '';

-- Confirmed frauds, and the suppliers, mailboxes, accounts and domains that each is found by.
CREATE TABLE watches (
    id    TEXT PRIMARY KEY,
    since BIGINT NOT NULL,
    ended BIGINT NOT NULL,
    body  TEXT NOT NULL
);
CREATE TABLE watch_keys (
    key      TEXT NOT NULL,
    watch_id TEXT NOT NULL REFERENCES watches (id) ON DELETE CASCADE,
    PRIMARY KEY (key, watch_id)
);

-- What the ledger has learned of each supplier's invoices. `tag` authenticates each row.
CREATE TABLE habits (
    supplier_id TEXT PRIMARY KEY,
    body        TEXT NOT NULL,
    tag         TEXT NOT NULL
);

-- The parts of a migration that take the key. The ledger does them when it next opens the store.
CREATE TABLE upgrades_owed (name TEXT PRIMARY KEY);
INSERT INTO upgrades_owed SELECT 'payables' FROM audit_head;
