-- Written from the migrations by `UPDATE_DOCS=1 cargo test`.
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
CREATE TABLE jobs (
    message_id TEXT PRIMARY KEY REFERENCES messages (id),
    queued_at BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    leased_until BIGINT NOT NULL,
    sender TEXT NOT NULL DEFAULT '', interruptions BIGINT NOT NULL DEFAULT 0);
CREATE INDEX jobs_in_order ON jobs (queued_at);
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
    search TEXT NOT NULL,
    company TEXT, payable TEXT, unseen BIGINT NOT NULL DEFAULT 0, sender TEXT, subject TEXT, need TEXT, assignee TEXT, asked TEXT, due_on TEXT, size BIGINT);
CREATE INDEX cases_of_message ON cases (message_id);
CREATE INDEX cases_in_order ON cases (received_at, id);
CREATE INDEX cases_in_queue ON cases (stage, received_at, id);
CREATE INDEX cases_at_stage ON cases (stage, level, received_at, id);
CREATE INDEX cases_of_supplier ON cases (supplier_id, received_at, id);
CREATE TABLE dossiers (
    case_id TEXT PRIMARY KEY REFERENCES cases (id),
    dossier TEXT NOT NULL,
    transcript TEXT NOT NULL,
    deflated BYTEA);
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
CREATE TABLE past_invoices (
    id TEXT PRIMARY KEY,
    arrival BIGINT NOT NULL,
    payee TEXT NOT NULL,
    number_key TEXT NOT NULL,
    total TEXT NOT NULL,
    issue_date TEXT NOT NULL,
    body TEXT NOT NULL,
    order_key TEXT NOT NULL DEFAULT '');
CREATE TABLE past_accounts (
    account_key TEXT NOT NULL,
    arrival BIGINT NOT NULL,
    invoice_id TEXT NOT NULL,
    PRIMARY KEY (account_key, arrival)
);
CREATE TABLE records (
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    subject TEXT NOT NULL,
    state TEXT NOT NULL,
    at BIGINT NOT NULL,
    body TEXT NOT NULL,
    tag TEXT NOT NULL, deflated BYTEA,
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
    signature TEXT NOT NULL,
    calls BYTEA, proof BYTEA);
CREATE INDEX audit_log_of_subject ON audit_log (subject, seq);
CREATE TABLE audit_head (
    id BIGINT PRIMARY KEY,
    public_key TEXT NOT NULL,
    seq BIGINT NOT NULL,
    hash TEXT NOT NULL,
    signature TEXT NOT NULL
);
CREATE TABLE audit_pending (
    id TEXT PRIMARY KEY,
    at BIGINT NOT NULL,
    events TEXT NOT NULL
);
CREATE TABLE deliveries (
    destination TEXT NOT NULL,
    seq BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    PRIMARY KEY (destination, seq)
);
CREATE INDEX deliveries_due ON deliveries (destination, due_at, seq);
CREATE TABLE series (
    name  TEXT PRIMARY KEY,
    value BIGINT NOT NULL
);
CREATE TABLE unadmitted (
    message_id  TEXT PRIMARY KEY REFERENCES messages (id),
    accepted_at BIGINT NOT NULL
);
CREATE INDEX unadmitted_in_order ON unadmitted (accepted_at);
CREATE INDEX cases_unseen ON cases (received_at, id) WHERE unseen = 1;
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
CREATE TABLE imported_bills (
    id         TEXT PRIMARY KEY,
    payee      TEXT NOT NULL,
    number_key TEXT NOT NULL,
    body       TEXT NOT NULL
);
CREATE INDEX imported_bills_by_number ON imported_bills (payee, number_key);
CREATE TABLE orders (
    id        TEXT PRIMARY KEY,
    order_key TEXT NOT NULL,
    body      TEXT NOT NULL
);
CREATE INDEX orders_by_number ON orders (order_key);
CREATE INDEX past_invoices_by_order ON past_invoices (order_key, payee) WHERE order_key <> '';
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
CREATE TABLE habits (
    supplier_id TEXT PRIMARY KEY,
    body        TEXT NOT NULL,
    tag         TEXT NOT NULL
);
CREATE TABLE upgrades_owed (name TEXT PRIMARY KEY);
CREATE INDEX jobs_suspected ON jobs (queued_at) WHERE interruptions >= 2;
CREATE INDEX past_invoices_by_date ON past_invoices (payee, issue_date DESC, id);
CREATE INDEX past_invoices_by_number ON past_invoices (payee, number_key, issue_date DESC, id);
CREATE INDEX past_invoices_by_total ON past_invoices (payee, total, issue_date DESC, id);
CREATE INDEX past_invoices_imported ON past_invoices (payee, issue_date DESC, id) WHERE arrival = 0;
CREATE INDEX past_invoices_booked ON past_invoices (total, number_key) WHERE arrival = 0;
