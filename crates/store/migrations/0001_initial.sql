-- SQLite and PostgreSQL both run this file. Times are milliseconds since 1970, and money is
-- decimal text.

CREATE TABLE counters (
    name TEXT PRIMARY KEY,
    value BIGINT NOT NULL
);

CREATE TABLE messages (
    id TEXT PRIMARY KEY,
    channel TEXT NOT NULL,
    received_at BIGINT NOT NULL,
    original BYTEA NOT NULL
);

-- What is owed. A row goes in with its message, and out with that message's dossiers.
CREATE TABLE jobs (
    message_id TEXT PRIMARY KEY REFERENCES messages (id),
    queued_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    leased_until BIGINT NOT NULL
);
CREATE INDEX jobs_in_order ON jobs (queued_at);

-- A case's line in the queue. It is for finding cases: decisions rest on the dossier and records.
CREATE TABLE cases (
    id TEXT PRIMARY KEY,
    message_id TEXT NOT NULL REFERENCES messages (id),
    received_at BIGINT NOT NULL,
    level TEXT NOT NULL,
    stage TEXT NOT NULL,
    supplier_id TEXT,
    supplier_name TEXT,
    invoice_number TEXT,
    currency TEXT,
    amount TEXT,
    reason TEXT NOT NULL,
    signals TEXT NOT NULL,
    search TEXT NOT NULL
);
CREATE INDEX cases_of_message ON cases (message_id);
CREATE INDEX cases_in_order ON cases (received_at, id);
CREATE INDEX cases_in_queue ON cases (stage, received_at, id);
CREATE INDEX cases_at_stage ON cases (stage, level, received_at, id);
CREATE INDEX cases_of_supplier ON cases (supplier_id, received_at, id);

CREATE TABLE dossiers (
    case_id TEXT PRIMARY KEY REFERENCES cases (id),
    dossier TEXT NOT NULL,
    transcript TEXT NOT NULL
);

CREATE TABLE suppliers (
    id TEXT PRIMARY KEY,
    version BIGINT NOT NULL,
    search TEXT NOT NULL
);
CREATE INDEX suppliers_in_order ON suppliers (search);

CREATE TABLE supplier_versions (
    supplier_id TEXT NOT NULL,
    version BIGINT NOT NULL,
    body TEXT NOT NULL,
    tag TEXT NOT NULL,
    PRIMARY KEY (supplier_id, version)
);

CREATE TABLE supplier_keys (
    key TEXT NOT NULL,
    supplier_id TEXT NOT NULL,
    PRIMARY KEY (key, supplier_id)
);

-- Invoices paid before Countersign (arrival 0) and those received since, in order of arrival.
CREATE TABLE past_invoices (
    id TEXT PRIMARY KEY,
    arrival BIGINT NOT NULL,
    payee TEXT NOT NULL,
    number_key TEXT NOT NULL,
    total TEXT NOT NULL,
    issue_date TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX past_invoices_by_date ON past_invoices (payee, issue_date);
CREATE INDEX past_invoices_by_number ON past_invoices (payee, number_key);

CREATE TABLE past_accounts (
    account_key TEXT NOT NULL,
    arrival BIGINT NOT NULL,
    invoice_id TEXT NOT NULL,
    PRIMARY KEY (account_key, arrival)
);

-- What only the console may write: logins, sessions, tokens, changes, policy, approvals and
-- payments. `tag` authenticates the row under the console's key.
CREATE TABLE records (
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    subject TEXT NOT NULL,
    state TEXT NOT NULL,
    at BIGINT NOT NULL,
    body TEXT NOT NULL,
    tag TEXT NOT NULL,
    PRIMARY KEY (kind, id)
);
CREATE INDEX records_of_subject ON records (kind, subject, at);
CREATE INDEX records_in_state ON records (kind, state, at);
CREATE INDEX records_in_order ON records (kind, at);

CREATE TABLE audit_log (
    seq BIGINT PRIMARY KEY,
    at BIGINT NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail TEXT NOT NULL,
    previous TEXT NOT NULL,
    hash TEXT NOT NULL,
    signature TEXT NOT NULL
);
CREATE INDEX audit_log_of_subject ON audit_log (subject, seq);

-- One row: the signed end of the log, and the key that the store belongs to.
CREATE TABLE audit_head (
    id BIGINT PRIMARY KEY,
    public_key TEXT NOT NULL,
    seq BIGINT NOT NULL,
    hash TEXT NOT NULL,
    signature TEXT NOT NULL
);

-- Events from processes that have no key, until the console chains and signs them.
CREATE TABLE audit_pending (
    id TEXT PRIMARY KEY,
    at BIGINT NOT NULL,
    events TEXT NOT NULL
);

-- Entries of the audit log that a destination has yet to be told of.
CREATE TABLE deliveries (
    destination TEXT NOT NULL,
    seq BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    PRIMARY KEY (destination, seq)
);
CREATE INDEX deliveries_due ON deliveries (destination, due_at, seq);
