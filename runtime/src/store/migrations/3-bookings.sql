CREATE TABLE bookings (
    lead_id TEXT PRIMARY KEY REFERENCES leads (lead_id) ON DELETE CASCADE,
    business TEXT NOT NULL,
    service TEXT NOT NULL,
    status TEXT NOT NULL,
    starts_at BIGINT NOT NULL,
    ends_at BIGINT NOT NULL,
    -- The end with its buffer.
    busy_until BIGINT NOT NULL,
    expires_at BIGINT,
    token TEXT NOT NULL UNIQUE,
    owner_token TEXT NOT NULL UNIQUE,
    -- Hashes of the caller's network address and of their contact, for the limits on one caller.
    caller TEXT,
    contact TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    details TEXT NOT NULL
);
CREATE INDEX bookings_by_time ON bookings (business, busy_until);
CREATE INDEX bookings_by_expiry ON bookings (expires_at) WHERE status = 'pending';
