ALTER TABLE leads ADD COLUMN fingerprint BIGINT;
ALTER TABLE leads ADD COLUMN receipt TEXT;
CREATE INDEX leads_by_fingerprint ON leads (fingerprint);

CREATE TABLE idempotency_keys (
    key TEXT PRIMARY KEY,
    lead_id TEXT NOT NULL REFERENCES leads (lead_id) ON DELETE CASCADE
);
CREATE INDEX idempotency_keys_by_lead ON idempotency_keys (lead_id);

CREATE TABLE deliveries (
    id TEXT PRIMARY KEY,
    lead_id TEXT REFERENCES leads (lead_id) ON DELETE CASCADE,
    business TEXT NOT NULL,
    lane TEXT NOT NULL,
    addressee TEXT NOT NULL,
    -- Emptied once it is delivered.
    notice TEXT,
    destination TEXT NOT NULL,
    state TEXT NOT NULL,
    attempts BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    -- 1 while due_at must not be brought forward: a runtime is sending it, or the receiver asked for the wait.
    held BIGINT NOT NULL DEFAULT 0,
    give_up_at BIGINT NOT NULL,
    -- 1 until an alert has been raised for it, and 0 for what never raises one.
    watched BIGINT NOT NULL,
    finished_at BIGINT,
    last_error TEXT
);
CREATE INDEX deliveries_by_lead ON deliveries (lead_id);
CREATE INDEX deliveries_by_lane ON deliveries (lane, due_at) WHERE state = 'pending';
CREATE INDEX deliveries_by_state ON deliveries (state, watched, created_at);

CREATE TABLE health (id BIGINT PRIMARY KEY, checked_at BIGINT NOT NULL);
