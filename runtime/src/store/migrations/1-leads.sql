CREATE TABLE leads (
    seq SERIAL_KEY,
    lead_id TEXT NOT NULL UNIQUE,
    business TEXT NOT NULL,
    action TEXT NOT NULL,
    source TEXT NOT NULL,
    received_at BIGINT NOT NULL,
    fields TEXT NOT NULL,
    extra TEXT NOT NULL
);
CREATE INDEX leads_by_business ON leads (business, seq);
