CREATE TABLE apps (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    redirect_uris TEXT NOT NULL,
    has_logged_in BIGINT NOT NULL DEFAULT 0,
    expires_at BIGINT NOT NULL
);
CREATE INDEX apps_by_expiry ON apps (has_logged_in, expires_at);

CREATE TABLE logins (
    id TEXT PRIMARY KEY,
    key_id TEXT NOT NULL REFERENCES owner_keys (id) ON DELETE CASCADE,
    app_id TEXT NOT NULL,
    app_name TEXT NOT NULL,
    redirect_uri TEXT NOT NULL,
    challenge TEXT NOT NULL,
    resource TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    -- Empty until the code has been exchanged.
    refresh_hash TEXT NOT NULL,
    code_hash TEXT NOT NULL UNIQUE,
    family_hash TEXT UNIQUE,
    access_hash TEXT UNIQUE,
    access_expires_at BIGINT
);
CREATE INDEX logins_by_key ON logins (key_id, expires_at);
